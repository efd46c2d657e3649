"""The class that a bot extends, and its side of the protocol."""

from __future__ import annotations

from arena.sdk.memory import Memory
from arena.sdk.stdio import serve
from arena.sdk.view import View
from arena.tractor import Rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from random import Random
    from typing import Any

    from arena.tractor.requests import Reply, Request


class _Sent:
    """Unlike a property, it gives way to a `params` that a bot has, or sets, itself."""

    def __get__(self, bot: Bot | None, owner: type) -> Any:
        return getattr(bot, "_Bot__params", {})


class Bot:
    """Override `declare`, `bury` and `play`. Each returns cards, and takes the first option by default.

    `self.rng` is a `random.Random`, seeded anew for each game: use it, and a seed repeats your play.
    `self.params` has the game's value of each parameter in `bot.toml`, unless you set it yourself.
    """

    rng: Random
    params: Any = _Sent()
    # Mangled, and set without an `__init__`, so that a subclass cannot disturb them by accident.
    __memory: Memory | None = None
    __note: str | None = None

    def declare(self, view: View) -> Sequence[str]:
        """Show cards to name trumps, or none to pass."""
        return view.options[0]

    def bury(self, view: View) -> Sequence[str]:
        """Choose any 8 of the 33 cards in the hand."""
        return view.options[0]

    def play(self, view: View) -> Sequence[str]:
        """Lead if `view.trick` is empty, else follow."""
        return view.options[0]

    def start(self, request: dict[str, Any]) -> None:
        """A game begins, with this request. One bot plays many: reset whatever you keep between moves."""

    def observe(self, event: dict[str, Any]) -> None:
        """Called with each of the protocol's events, before the decision that follows it."""

    def note(self, text: object) -> None:
        """Keep a remark with the move that is being chosen. Replays show it."""
        self.__note = str(text)

    def run(self, requests: Iterable[str] | None = None) -> None:
        """Answer requests until they end, sending whatever else is printed to the log.

        They come from stdin, unless you give lines such as an open transcript, to leave stdin to a debugger.
        """
        serve(self._reply, requests)

    def _reply(self, request: Request) -> Reply:
        self.__note = None
        if request["type"] == "start":
            self.__memory = Memory(Rules.from_dict(request["rules"]))
            self.rng = _seeded(request["seed"])
            self.__params = request.get("params", {})
            # The hooks take plain dicts: an override may read any field without testing the `type`.
            self.start(request)  # type: ignore[arg-type]
        if self.__memory is None:
            raise ValueError("the first request must be `start`: give all the lines of `arena transcript`")
        for event in request["events"]:
            self.__memory.record(event)
            self.observe(event)  # type: ignore[arg-type]
        cards = request["options"][0]
        if request["type"] in ("declare", "bury", "play"):
            kind = request["type"]
            cards = _as_cards(getattr(self, kind)(View(request, self.__memory)), kind)
        reply: Reply = {"id": request["id"], "cards": cards}
        if self.__note:
            reply["note"] = self.__note
        return reply


def _seeded(seed: int) -> Random:
    from random import Random

    return Random(seed)


def _as_cards(answer: Any, method: str) -> list[str]:
    if hasattr(answer, "__iter__") and not isinstance(answer, str):
        cards = list(answer)
        if all(isinstance(card, str) for card in cards):
            return cards
    passing = ", or [] to pass" if method == "declare" else ""
    raise TypeError(f"{method}() returned {answer!r}: return a list of cards, such as ['TH']{passing}")
