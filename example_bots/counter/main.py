"""Counts the cards, and values each move as the points at stake, plus the lead, less what it gives up.

Read on in this order: `following`, `outlook` (how the trick will end), `worth` (what a card is good for
later), `odds` (who may hold what), `leading`, `burying` and `declaring`. To change its taste, see bot.toml.
"""

from collections.abc import Sequence
from typing import Any

from burying import choose_burial
from declaring import choose_declaration
from following import choose_follow
from leading import choose_lead
from weights import adopt

from arena.sdk import Bot, View


class Counter(Bot):
    def start(self, request: dict[str, Any]) -> None:
        adopt(self.params)

    def declare(self, view: View) -> Sequence[str]:
        return choose_declaration(view)

    def bury(self, view: View) -> Sequence[str]:
        return choose_burial(view)

    def play(self, view: View) -> Sequence[str]:
        if len(view.options) == 1 and not view.more:
            return view.options[0]
        return choose_follow(view) if view.trick else choose_lead(view)


if __name__ == "__main__":
    Counter().run()
