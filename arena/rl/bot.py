"""A trained policy as a bot."""

from collections.abc import Callable
from typing import SupportsIndex

from arena.rl.decision import Decision
from arena.rl.layout import Masks, Observations
from arena.sdk import Bot, View


class PolicyBot(Bot):
    """Plays by `policy(observation, mask)`, which returns an action. Both are as in the environments."""

    def __init__(self, policy: Callable[[Observations, Masks], SupportsIndex]) -> None:
        self._policy = policy

    def play(self, view: View) -> tuple[str, ...]:
        decision = Decision(view)
        while not decision.done:
            decision.take(self._policy(decision.observation, decision.mask))
        return decision.cards

    declare = bury = play
