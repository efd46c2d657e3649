"""Tractor as a PettingZoo environment. The agents are `seat_0` to `seat_3`."""

import os
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from arena.rl.layout import ACTIONS, FIELDS, MOST_UNITS, SIZE
from arena.rl.observation import observe
from arena.rl.table import Table
from arena.sdk.view import view_of_waiting
from arena.tractor import Game, Rules
from arena.tractor.rules import checked_rules

_AGENTS = tuple(f"seat_{seat}" for seat in range(4))
# The highest value of each field that is not a count of copies.
_HIGHEST = {"strength": 15, "hand_sizes": 33, "levels": MOST_UNITS, "points": MOST_UNITS}


class TractorEnv(AECEnv):  # type: ignore[misc]
    """`game` is the `Game` in play. The first after `reset(seed=S)` is `Game(S)`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "tractor_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, format: str, render_mode: str | None) -> None:
        super().__init__()
        if format not in ("game", "deal"):
            raise ValueError(f"format is 'game' or 'deal', not {format!r}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.observation_spaces = {agent: _observation_space() for agent in _AGENTS}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in _AGENTS}
        self._rules, self._format = checked_rules(rules), format
        self._seed, self._resets = os.urandom(16).hex(), 0

    @property
    def game(self) -> Game:
        return self._table.game

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._seed, self._resets = (self._seed, self._resets + 1) if seed is None else (str(seed), 0)
        game_seed = f"{self._seed}/{self._resets}" if self._resets else self._seed
        self._table = Table(Game(game_seed, rules=self._rules, format=self._format))
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[self.game.turn]
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        seat, decision = _AGENTS.index(agent), self._table.decision
        if seat == self.game.turn and not self.game.reason:
            return {"observation": decision.observation.copy(), "action_mask": decision.mask.astype(np.int8)}
        observation = observe(view_of_waiting(self.game, seat))
        return {"observation": observation, "action_mask": np.zeros(len(ACTIONS), np.int8)}

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self.rewards = dict(zip(_AGENTS, self._table.take(action), strict=True))
        self._cumulative_rewards[agent] = 0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(_AGENTS, bool(self.game.reason))
        self.agent_selection = _AGENTS[self.game.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return repr(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing to release."""


def _observation_space() -> spaces.Dict:
    low, high = np.zeros(SIZE, np.int8), np.full(SIZE, 2, np.int8)
    low[FIELDS["points"]] = -MOST_UNITS
    for field, highest in _HIGHEST.items():
        high[FIELDS[field]] = highest
    mask = spaces.Box(0, 1, (len(ACTIONS),), np.int8)
    return spaces.Dict({"observation": spaces.Box(low, high, dtype=np.int8), "action_mask": mask})
