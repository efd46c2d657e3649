"""A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.

Each function returns a list of cards, such as ["TH", "TH"]. Every entry of request["options"] is legal.
Print to stderr to write to the bot's log.
"""

import json
import random
import sys
from typing import TypedDict

Cards = list[str]


class Request(TypedDict):
    """Some of a request's fields. Only `start` has a seed and params, and `start` and `end` have no hand."""

    id: int
    type: str
    options: list[Cards]
    seed: int
    params: dict[str, float]
    hand: Cards


# The values in bot.toml take the place of these, anew in each game.
params = {"boldness": 0.5}


def declare(request: Request) -> Cards:
    """Show cards to name trumps, or return [] to pass. The pass is the first option."""
    return request["options"][-1] if random.random() < params["boldness"] else []


def bury(request: Request) -> Cards:
    """Put down any 8 cards of request["hand"]. The first option is a sensible choice."""
    return request["options"][0]


def play(request: Request) -> Cards:
    """Lead if request["trick"] is empty, else follow."""
    return random.choice(request["options"])


def answer(request: Request) -> Cards:
    match request["type"]:
        case "start":
            random.seed(request["seed"])
            params.update(request.get("params", {}))
            return []
        case "declare":
            return declare(request)
        case "bury":
            return bury(request)
        case "play":
            return play(request)
        case _:
            return request["options"][0]


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], "cards": answer(request)}), flush=True)


if __name__ == "__main__":
    main()
