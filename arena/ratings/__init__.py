"""Elo ratings with intervals, from the results of games. Only the names in `__all__` are public."""

from arena.ratings.games import fit
from arena.ratings.ranking import Rating

__all__ = ["Rating", "fit"]
