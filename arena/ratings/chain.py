"""The exact chance of winning a game that moves between states at random."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

State = TypeVar("State", bound=Hashable)


def absorption_chance(start: State, moves: Callable[[State], Iterable[tuple[float, State | bool]]]) -> float:
    """The chance of ending at True, with play that never ends counted as one half.

    `moves(state)` yields (chance, next state), where True is the won end and False the lost one.
    """
    states, index = [start], {start: 0}
    steps: list[tuple[int, int, float]] = []
    ends: list[tuple[int, float]] = []
    for here, state in enumerate(states):  # grows as states are found
        for chance, target in moves(state):
            if chance <= 0:
                continue
            if isinstance(target, bool):
                ends.append((here, chance if target else -chance))
                continue
            if target not in index:
                index[target] = len(states)
                states.append(target)
            steps.append((here, index[target], chance))

    # Solve for P(won) - P(lost). It is 0 where no end can be reached, which leaves a regular system.
    can_end = _leading_to({here for here, _ in ends}, steps)
    system, payoff = np.eye(len(states)), np.zeros(len(states))
    for here, there, chance in steps:
        if here in can_end:
            system[here, there] -= chance
    for here, signed_chance in ends:
        payoff[here] += signed_chance
    return float(np.clip((1 + np.linalg.solve(system, payoff)[0]) / 2, 0, 1))


def _leading_to(goals: set[int], steps: list[tuple[int, int, float]]) -> set[int]:
    found = set(goals)
    while more := {here for here, there, _ in steps if there in found} - found:
        found |= more
    return found
