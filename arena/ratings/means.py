"""Means with ordinary 95% intervals, where the pair is the observation."""

import math
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)

# The floor under the variance: this many imaginary pairs, whose deals vary as deals usually do.
FLOOR_PAIRS = 2
WORTH_SPREAD = 1.5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def ratio_interval(
    pairs: int,
    sum_x: float,
    sum_n: float,
    sum_xx: float,
    sum_xn: float,
    sum_nn: float,
    *,
    spread: float = WORTH_SPREAD,
) -> Estimate:
    """The mean worth of a deal, from sums over pairs of x (a pair's total worth) and n (its deals).

    `spread` is the usual standard deviation of one deal's worth.
    """
    if pairs <= 0 or sum_n <= 0:
        return Estimate(0.0, -Z95 * spread, Z95 * spread)
    mean = sum_x / sum_n
    squares = max(sum_xx - 2 * mean * sum_xn + mean**2 * sum_nn, 0)
    freedom = pairs - 1 + FLOOR_PAIRS
    pair_variance = (squares + FLOOR_PAIRS * spread**2 * sum_n / pairs) / freedom
    reach = student_95(freedom) * math.sqrt(pairs * pair_variance) / sum_n
    return Estimate(mean, mean - reach, mean + reach)


def student_95(freedom: float) -> float:
    """Student's t for a 95% interval, by its series in 1 / freedom: within 1% from 2 degrees on."""
    return Z95 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3 + 1.5895 / freedom**4
