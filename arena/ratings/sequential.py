"""Is A better than B? A test that may be looked at after every pair.

It tests by betting. To rule out "A's true mean is at most m", a gambler starts with 1 and stakes a fixed
share of his wealth on each pair coming out above m. If the claim is true the bets are at best fair, so the
chance that he ever holds 40 is at most 1 in 40 (Ville's inequality), whatever the shape of the results.
A second gambler bets the other way. The means that neither has ruled out are the 95% interval.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena.ratings.means import WORTH_SPREAD, Z95, Estimate, ratio_interval
from arena.ratings.pairings import Floats
from arena.tractor.worth import MAX_WORTH

Verdict = Literal["better", "worse", "equal", "undecided"]

DEFAULT_CAP = 100_000
DEFAULT_MARGIN = 0.02
ERROR_RATE = 0.05
WEALTH_TO_WIN = 2 / ERROR_RATE

# Each gambler splits his wealth into purses, each with its own stake. Bold stakes find a wide gap soon,
# and timid ones find a narrow gap in the end.
STAKES = np.array([0.9, 0.4, 0.15, 0.05])
PURSES = np.array([0.6, 0.2, 0.1, 0.1])

# A high guess at the standard deviation of a pair's points, for the floor under their variance.
POINTS_SPREAD = 30.0
# The mixture's scale, in pairs. Its interval is tightest at about eight times this length.
POINTS_MIXTURE_PAIRS = 25


class MatchTest:
    """Takes a match's pairs in order, until `verdict` is no longer None. The verdict then stands."""

    def __init__(self, margin: float, cap: int) -> None:
        self.margin, self.cap = margin, cap
        self.verdict: Verdict | None = None
        self._levels, self._points = _Sums(), _Sums()
        self._seen: Counter[float] = Counter()
        # The four claims that decide a match: mean <= 0, -mean <= 0, mean <= -margin, -mean <= -margin.
        within = min(margin, MAX_WORTH - 1e-9)
        self._signs, self._claims = np.array([1.0, -1.0, 1.0, -1.0]), np.array([0, 0, -within, -within])
        self._returns: dict[float, Floats] = {}
        self._log_wealth = np.zeros((len(self._claims), len(STAKES)))

    @staticmethod
    def fixed(margin: float, deals: int) -> "MatchTest":
        """A match of a set length, judged once, at its end, by the ordinary 95% interval."""
        return _FixedTest(margin, deals)

    @property
    def count(self) -> int:
        return self._levels.count

    @property
    def scored(self) -> int:
        """The pairs that had no forfeit."""
        return self._points.count

    def add(self, levels: float, points: float | None) -> None:
        """Count a pair: A's mean worth in its two games, and A's lead in points (None after a forfeit)."""
        if not abs(levels) <= MAX_WORTH:
            raise ValueError(f"a pair's levels are {levels}: clamp them to ±{MAX_WORTH:g}")
        if self.verdict is not None:
            return
        self._levels.add(levels)
        if points is not None:
            self._points.add(points)
        self.verdict = self._judge(levels)

    @property
    def levels(self) -> Estimate:
        """Levels per deal, with an interval that holds whenever the match stops."""
        values, counts = np.array(list(self._seen), dtype=float), np.array(list(self._seen.values()))
        return Estimate(self._levels.mean, _lowest_mean(values, counts), -_lowest_mean(-values, counts))

    @property
    def points(self) -> Estimate:
        """Points per deal. Points have no useful limit to bet on, so this is Robbins's normal mixture."""
        return self.at_any_time(self._points.interval(POINTS_SPREAD), self._points.count)

    def at_any_time(self, ordinary: Estimate, pairs: int) -> Estimate:
        """An ordinary interval from so many pairs, widened to hold whenever this match stops."""
        mean, low, high = ordinary
        reach = (high - low) / 2 * errors_at_any_time(max(pairs, 1) / POINTS_MIXTURE_PAIRS, ERROR_RATE) / Z95
        return Estimate(mean, mean - reach, mean + reach)

    def _judge(self, levels: float) -> Verdict | None:
        self._seen[levels] += 1
        if levels not in self._returns:
            self._returns[levels] = _log_returns(self._signs * levels, self._claims)
        self._log_wealth += self._returns[levels]
        above_zero, below_zero, above_floor, below_ceiling = _has_won(self._log_wealth).tolist()
        verdict = _verdict(above_zero, below_zero, above_floor and below_ceiling)
        return verdict if verdict != "undecided" or self.count >= self.cap else None


class _FixedTest(MatchTest):
    @property
    def levels(self) -> Estimate:
        mean, low, high = self._levels.interval(WORTH_SPREAD)
        return Estimate(mean, max(low, -MAX_WORTH), min(high, MAX_WORTH))

    def at_any_time(self, ordinary: Estimate, pairs: int) -> Estimate:
        return ordinary

    def _judge(self, levels: float) -> Verdict | None:
        if self.count < self.cap:
            return None
        _, low, high = self.levels
        return _verdict(low > 0, high < 0, -self.margin < low and high < self.margin)


@dataclass
class _Sums:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value**2

    @property
    def mean(self) -> float:
        return self.total / max(self.count, 1)

    def interval(self, spread: float) -> Estimate:
        count = self.count
        return ratio_interval(count, self.total, count, self.squares, self.total, count, spread=spread)


def errors_at_any_time(information: float, error_rate: float) -> float:
    """Robbins's normal mixture: the standard errors that an estimate never strays, however often it is seen.

    `information` is what the estimate has, over that of the mixture.
    """
    return math.sqrt((1 + 1 / information) * math.log((1 + information) / error_rate**2))


def _verdict(above_zero: bool, below_zero: bool, within_margin: bool) -> Verdict:
    if above_zero:
        return "better"
    if below_zero:
        return "worse"
    return "equal" if within_margin else "undecided"


def _log_returns(values: Floats, claim: Floats | float) -> Floats:
    """For each value and stake, the log of what a bet against the claim multiplies a purse by."""
    return np.asarray(np.log1p(((values - claim) / (MAX_WORTH + claim))[:, None] * STAKES))


def _has_won(log_wealth: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.exp(np.minimum(log_wealth, 100)) @ PURSES >= WEALTH_TO_WIN)


def _lowest_mean(values: Floats, counts: Floats) -> float:
    """The lowest mean that the gambler who bets on high values has not ruled out."""
    ruled_out, possible = -float(MAX_WORTH), float(MAX_WORTH)
    for _ in range(40):
        claim = (ruled_out + possible) / 2
        if _has_won(counts @ _log_returns(values, claim)):
            ruled_out = claim
        else:
            possible = claim
    return ruled_out
