"""Advantage actor-critic. One policy plays all four seats, and every value is from the attackers' side."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.rl import FIELDS, Step, VectorEnv
from arena.rl.example.player import POINTS, Floats, Indices, forward, of_actions, of_position, planes

TABLES, STEPS = 192, 8
DISCOUNT, TRACE, CURIOSITY = 0.99, 0.85, 0.03


class Network:
    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        self.layers = [
            rng.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        # So that it begins with no opinion.
        self.layers[-1] /= 100
        self._moments = [np.zeros((3, *layer.shape), np.float32) for layer in self.layers]

    def blame(self, values: list[Floats], errors: Floats) -> None:
        """Take in by how much each output of a `forward` pass was too high."""
        errors = errors.astype(np.float32)[:, None]
        for layer, inputs, (slope, _, _) in reversed(
            list(zip(self.layers, values, self._moments, strict=False))
        ):
            slope[:-1] += inputs.T @ errors
            slope[-1] += np.einsum("ru->u", errors)
            if inputs is not values[0]:
                errors = np.dot(errors, layer[:-1].T) * (inputs > 0)

    def learn(self, rate: float) -> None:
        """One step of Adam."""
        for layer, (slope, mean, square) in zip(self.layers, self._moments, strict=True):
            mean += 0.2 * (slope - mean)
            square += 0.02 * (slope * slope - square)
            layer -= rate * mean / np.sqrt(square + 1e-8)
            slope[:] = 0


class Moment(NamedTuple):
    """One step at every table. `actor`, `chances` and `taken` have a row for each allowed action."""

    rows: Indices
    actor: list[Floats]
    chances: Floats
    taken: NDArray[np.bool_]
    critic: list[Floats]
    side: Floats
    reward: Floats
    going_on: NDArray[np.bool_]


class Trainer:
    def __init__(self, seed: int) -> None:
        self.deals = 0
        self._rng = np.random.default_rng(seed)
        self._tables = VectorEnv(TABLES, seed=seed)
        self._step = self._tables.reset()
        position = of_position(self._step.observation)
        action = of_actions(self._step.observation, position, *np.nonzero(self._step.mask))
        self.actor = Network([action.shape[1], 48, 24, 1], self._rng)
        self._critic = Network([position.shape[1], 64, 32, 1], self._rng)

    def improve(self, rate: float) -> None:
        moments = [self._play() for _ in range(STEPS)]
        later = forward(self._critic.layers, of_position(self._step.observation))[-1][:, 0] * _side(
            self._step
        )
        advantage = np.zeros(TABLES, np.float32)
        for now in reversed(moments):
            value = now.critic[-1][:, 0] * now.side
            advantage = now.reward - value + DISCOUNT * now.going_on * (later + TRACE * advantage)
            later, gain = value, advantage * now.side
            logs = np.log(now.chances + 1e-9)
            surprise = logs - np.bincount(now.rows, now.chances * logs)[now.rows]
            self.actor.blame(
                now.actor, (now.chances - now.taken) * gain[now.rows] + CURIOSITY * now.chances * surprise
            )
            self._critic.blame(now.critic, -gain)
        self.actor.learn(rate)
        self._critic.learn(rate)

    def _play(self) -> Moment:
        step, position = self._step, of_position(self._step.observation)
        rows, allowed = np.nonzero(step.mask)
        actor = forward(self.actor.layers, of_actions(step.observation, position, rows, allowed))
        scores = np.full(step.mask.shape, -np.inf, np.float32)
        scores[rows, allowed] = actor[-1][:, 0]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        running = odds.cumsum(1)
        actions = (running < (1 - self._rng.random((TABLES, 1))) * running[:, -1:]).sum(1)
        self._step = after = self._tables.step(actions)
        self.deals += int(after.done.sum())
        # The points of each trick are a reward too, which comes far sooner than the deal's worth.
        side, worth = _side(step), after.reward[np.arange(TABLES), step.seat]
        reward = np.where(after.done, side * worth / 2, (_lead(after) - _lead(step)) / 20)
        chances, taken = odds[rows, allowed] / running[rows, -1], allowed == actions[rows]
        return Moment(
            rows, actor, chances, taken, forward(self._critic.layers, position), side, reward, ~after.done
        )


def _side(step: Step) -> Floats:
    """1 where the seat on turn attacks, else -1."""
    return np.asarray(step.observation[:, FIELDS["starter"]] @ [-1, 1, -1, 1], np.float32)


def _lead(step: Step) -> Floats:
    """How many more points the attackers have taken than the declarers."""
    attackers = 5.0 * step.observation[:, FIELDS["points"].start]
    return np.asarray(2 * attackers - (planes(step.observation, "played") @ POINTS).sum(1), np.float32)
