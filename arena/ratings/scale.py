"""From points a deal to Elo for whole games, under any rules.

The same lead wins more games among bots whose deals vary less, so the scale comes from the run's own deals.
"""

import functools
import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings.chain import absorption_chance
from arena.ratings.margins import Margins
from arena.ratings.pairings import Floats
from arena.ratings.played import NOBODY, SHARES, Played
from arena.tractor import Rules
from arena.tractor.cards import ACE_LEVEL, FIRST_LEVEL
from arena.tractor.scoring import settle
from arena.tractor.worth import EVEN_POINTS

# The prior: so many deals whose points have the usual standard deviation.
_USUAL_SPREAD, _IMAGINARY_DEALS = 34.0, 60
_LEAST_SPREAD, _MOST_EDGE = 15.0, 20.0
# The scale is for bots that are close. A game with this lead, in points a deal, counts half towards it.
_CLOSE = 10.0
# The scale falls as this power of the spread.
_POWER = 1.6
# Log-odds grow nearly in step with the lead; this one gives about 250 Elo.
_LEAD = 5.0
# The least total of each result that differs.
_THRESHOLDS = (0, 5, 40, 80, 120, 160, 200, 240)

# Both teams' levels, and which team declares.
_State = tuple[tuple[int, int], int]


class Scale(NamedTuple):
    """The log-odds of winning a game for each point a deal of lead, and its relative standard error."""

    odds_a_point: float
    doubt: float


def scale_of(played: Played, margins: Margins, trust: Floats, rules: Rules) -> Scale:
    leads = margins.strengths[played.bots] @ SHARES
    weights = (
        (played.forfeiter == NOBODY) * trust[played.bots].min(axis=1, initial=1) / (1 + (leads / _CLOSE) ** 2)
    )
    squares, deals = played.squares.copy(), np.zeros(len(played))
    for role, expected in ((played.declared, leads + margins.role), (played.attacked, leads - margins.role)):
        squares += expected * (role[:, 0] * expected - 2 * role[:, 1])
        deals += role[:, 0]
    counted = weights @ deals + _IMAGINARY_DEALS
    variance = (weights @ squares + _IMAGINARY_DEALS * _USUAL_SPREAD**2) / counted
    # The two games of a pair of single deals share their luck, so they count as little more than one.
    shared = 1 + 0.5 * len(played) / max(deals.sum(), len(played), 1)
    doubt = _POWER * math.sqrt(shared * (weights**2 @ deals + _IMAGINARY_DEALS) / 2) / counted
    edge = max(-_MOST_EDGE, min(margins.role * (1 - _IMAGINARY_DEALS / counted), _MOST_EDGE))
    spread = math.sqrt(max(variance, _LEAST_SPREAD**2))
    nearest = round(spread)
    return Scale(
        odds_a_point(rules, round(EVEN_POINTS - edge), nearest) * (nearest / spread) ** _POWER, doubt
    )


@functools.cache
def odds_a_point(rules: Rules, mean: float, spread: float) -> float:
    """By a Markov chain over the levels, given the attackers' total between equals."""

    def moves(state: _State) -> Iterator[tuple[float, _State | bool]]:
        levels, declarers = state
        points = NormalDist(mean + (_LEAD if declarers else -_LEAD), spread)
        shares_below = [0, *(points.cdf(least - 2.5) for least in _THRESHOLDS[1:]), 1]
        for least, (below, up_to) in zip(_THRESHOLDS, pairwise(shares_below), strict=True):
            after, starter = settle(levels, declarers, least, rules)
            yield up_to - below, after[0] > ACE_LEVEL if max(after) > ACE_LEVEL else (after, starter % 2)

    chance = sum(absorption_chance(((FIRST_LEVEL, FIRST_LEVEL), team), moves) for team in (0, 1)) / 2
    # Rounded, so that no machine's last digits reach the table.
    return round(math.log(chance / (1 - chance)) / _LEAD, 4)
