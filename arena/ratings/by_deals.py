"""Ratings from every deal, on the scale of Elo for whole games."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings.forfeits import weight_of_wins, with_forfeits
from arena.ratings.margins import fit_margins
from arena.ratings.means import Z95, student_95
from arena.ratings.model import UNKNOWN_SPREAD, win_chances
from arena.ratings.pairings import Floats
from arena.ratings.played import NOBODY, Played
from arena.ratings.ranking import RatingTable, groups_of
from arena.ratings.scale import scale_of
from arena.tractor import Rules

# The deals of a bot that is rated by its wins still link the bots that met only that one.
_LEAST_TRUST = 0.01
# A whole game has this many deals between equals, and falls towards the least as the gap grows.
_MOST_DEALS, _LEAST_DEALS, _GAP_THAT_HALVES = 30, 6, 3.5
# Wins contradict deals if chance would do so in under 1 table in 100, and by this share of the games.
_FALSE_ALARMS = 0.01
_LEAST_CONTRADICTION = 0.05
_SUREST = 0.98


class Contradiction(NamedTuple):
    """Of the games that nobody forfeited."""

    name: str
    games: int
    won: float
    expected: float


def rate_by_deals(
    names: Sequence[str], played: Played, rules: Rules, *, whole_games: bool, anchor: str | None = None
) -> RatingTable:
    size = len(names)
    trust = 1 - weight_of_wins(played, size) if whole_games else np.ones(size)
    margins = fit_margins(played, np.maximum(trust, _LEAST_TRUST))
    scale, doubt_of_scale = scale_of(played, margins, trust, rules)
    strengths = scale * margins.strengths
    covariance = (scale * student_95(margins.freedom) / Z95) ** 2 * margins.covariance
    covariance += doubt_of_scale**2 * np.outer(strengths, strengths)
    if whole_games:
        strengths, covariance = with_forfeits(played, strengths, covariance)
    has_played = np.bincount(played.bots.ravel(), minlength=size) > 0
    centring = has_played[:, None] * (np.eye(size) - has_played / max(has_played.sum(), 1))
    covariance = centring @ covariance @ centring.T + np.diag(~has_played * UNKNOWN_SPREAD**2)
    met = np.zeros((size, size), bool)
    met[played.bots[played.first_of_pair, :, None], played.bots[played.first_of_pair, None, :]] = True

    def information(gaps: Floats) -> Floats:
        deals = _LEAST_DEALS + (_MOST_DEALS - _LEAST_DEALS) / (1 + (gaps / _GAP_THAT_HALVES) ** 2)
        # Single deals cost the same against anyone, but say most of a bot's place against its neighbours.
        return np.asarray(2 * (deals if whole_games else deals / _MOST_DEALS) / (scale**2 * margins.variance))

    return RatingTable(names, centring @ strengths, covariance, groups_of(names, met), information, anchor)


def contradictions(table: RatingTable, played: Played) -> list[Contradiction]:
    """The bots whose wins of whole games lie further from what their ratings imply than chance allows."""
    size = len(table.names)
    by_wins = weight_of_wins(played, size) > 0
    played = played.where((played.forfeiter == NOBODY) & ~by_wins[played.bots].any(axis=1))
    chances = win_chances(played.leads(table.strengths))
    doubts = np.clip(chances, 1 - _SUREST, _SUREST)
    sums = (np.ones(chances.shape), played.results, chances, doubts * (1 - doubts))
    errors = NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / max(size, 1))
    return [
        Contradiction(name, round(games), won, expected)
        for name, games, won, expected, variance in zip(
            table.names, *(played.by_bot(each, size) for each in sums), strict=True
        )
        if abs(won - expected) - 0.5 > max(errors * math.sqrt(variance), _LEAST_CONTRADICTION * games)
    ]
