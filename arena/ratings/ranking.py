"""Ratings for a leaderboard, with what a reader must know before trusting them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena.ratings.means import Z95
from arena.ratings.model import ELO_PER_UNIT, Model
from arena.ratings.pairings import Pairings, Tally

__all__ = ["DEFAULT_PRIOR", "Rating", "RatingTable", "Tally", "rate"]

BASE_ELO = 1500.0
DEFAULT_PRIOR = 1.0

Bound = Literal["lower", "upper"]


@dataclass(frozen=True)
class Rating:
    """A rating in Elo, and its 95% interval."""

    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class RatingTable:
    ratings: dict[str, Rating]
    """Every bot, best first."""
    groups: list[list[str]]
    """The bots that have played, split into groups that never met, largest first. One group is normal."""
    bounds: dict[str, Bound]
    """The bots that won every game ("lower": the truth may be far higher) or lost every game."""
    _model: Model
    _index: dict[str, int]

    def chance_better(self, a: str, b: str) -> float:
        """The chance that a is truly stronger than b: one half if no games link them."""
        return NormalDist().cdf(self._model.standard_lead(self._index[a], self._index[b]))


def rate(
    names: Sequence[str],
    tallies: Iterable[Tally],
    *,
    anchor: str | None = None,
    prior: float = DEFAULT_PRIOR,
) -> RatingTable:
    """Rate every bot in `names`, which must hold all that the tallies name."""
    names = sorted(names)
    index = {name: place for place, name in enumerate(names)}
    if anchor is not None and anchor not in index:
        raise ValueError(f"the anchor {anchor!r} is not among the bots: choose one of {names}")
    pairings = Pairings(names, tallies)
    scored = pairings.scored_against()
    if prior == 0:
        _refuse_sweeps(names, scored)
    model = Model(pairings, prior)
    ratings = _ratings(model, None if anchor is None else index[anchor])
    # Rounded, so that bots with the same results stand in order of name.
    best_first = sorted(zip(names, ratings, strict=True), key=lambda entry: -round(entry[1].elo, 4))
    return RatingTable(dict(best_first), _groups(names, pairings), _bounds(names, scored), model, index)


def _ratings(model: Model, anchor: int | None) -> list[Rating]:
    strengths, variances = model.strengths, model.covariance.diagonal()
    if anchor is not None:
        strengths = strengths - strengths[anchor]
        variances = variances + variances[anchor] - 2 * model.covariance[anchor]
    elos = (BASE_ELO + ELO_PER_UNIT * strengths).tolist()
    reaches = [Z95 * ELO_PER_UNIT * math.sqrt(max(variance, 0)) for variance in variances]
    return [Rating(elo, elo - reach, elo + reach) for elo, reach in zip(elos, reaches, strict=True)]


def _groups(names: Sequence[str], pairings: Pairings) -> list[list[str]]:
    groups = {tuple(np.flatnonzero(row).tolist()) for row in _chains(pairings.met()) if row.any()}
    return [[names[bot] for bot in group] for group in sorted(groups, key=lambda group: (-len(group), group))]


def _bounds(names: Sequence[str], scored: NDArray[np.bool_]) -> dict[str, Bound]:
    records = zip(names, map(any, scored), map(any, scored.T), strict=True)
    return {name: "lower" if took else "upper" for name, took, dropped in records if took != dropped}


def _refuse_sweeps(names: Sequence[str], scored: NDArray[np.bool_]) -> None:
    """Maximum likelihood is finite only if every win is answered, directly or through other bots."""
    unanswered = np.argwhere(scored & ~_chains(scored).T)
    if len(unanswered):
        winner, loser = (names[bot] for bot in unanswered[0])
        raise ValueError(
            f"no finite ratings exist with prior=0: {loser!r} never scored against {winner!r}, "
            "directly or through other bots. Use a prior above 0"
        )


def _chains(links: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[i, j] is whether a chain of links leads from i to j."""
    reached = links.copy()
    for via in range(len(links)):
        reached[reached[:, via]] |= reached[via]
    return reached
