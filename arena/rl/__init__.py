"""Environments for learning: a move is made a card at a time, from an observation of what the seat knows."""

from arena.rl.bot import PolicyBot
from arena.rl.decision import Decision
from arena.rl.imitation import actions_in
from arena.rl.layout import ACTIONS, FIELDS, FINISH
from arena.rl.step import Step
from arena.rl.vector import VectorEnv
from arena.rl.zoo import env

__all__ = ["ACTIONS", "FIELDS", "FINISH", "Decision", "PolicyBot", "Step", "VectorEnv", "actions_in", "env"]
