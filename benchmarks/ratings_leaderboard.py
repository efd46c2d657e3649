"""Simulate tournaments that are rated by wins: ratings_leaderboard.py [coverage|adaptive|speed]

Prints what it measures, and exits with 1 if a target is missed.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.ratings.adaptive import next_round, outlook_by_wins
from arena.ratings.ranking import Tally, rate

# The correlation of a pair's two results between equals: good cards for one seat help each side once
# (cancels), or suit one bot's style in both games (adds up).
LUCK = {"cancels": -0.4, "none": 0.0, "adds up": 0.6}

Truth = dict[str, float]
Team = tuple[str, ...]
Schedule = Callable[[Generator, Truth, float], list[Tally]]


class Accuracy(NamedTuple):
    coverage: float
    error: float  # root mean square, in Elo
    reach: float  # half an interval's width
    stretch: float  # the slope of ratings on true strengths


def field(rng: Generator, bots: int, spread: float) -> Truth:
    """True ratings, with mean 1500."""
    elos = rng.normal(0, spread, bots)
    return {f"bot{number:03}": 1500 + elo for number, elo in enumerate(elos - elos.mean())}


def play(rng: Generator, truth: Truth, pairs: Sequence[tuple[Team, Team]], luck: float) -> list[Tally]:
    """Tallies for a list of (team, team), a pair each. Luck links the games, and leaves their odds alone."""
    elo = truth.__getitem__
    leads = np.array([sum(map(elo, a)) / len(a) - sum(map(elo, b)) / len(b) for a, b in pairs])
    chances = 1 / (1 + 10 ** (-leads / 400))
    first, fresh, linked = rng.random((3, len(pairs)))
    second = np.where(linked < abs(luck), first if luck > 0 else 1 - first, fresh)
    scores = (first < chances).astype(int) + (second < chances)
    counts = Counter(zip(pairs, scores.tolist(), strict=True))
    return [Tally(*teams, 2, score, count) for (teams, score), count in counts.items()]


def round_robin(pairs: int) -> Schedule:
    def schedule(rng: Generator, truth: Truth, luck: float) -> list[Tally]:
        return play(rng, truth, [((a,), (b,)) for a, b in combinations(truth, 2)] * pairs, luck)

    return schedule


def mixed_partners(pairs: int) -> Schedule:
    def schedule(rng: Generator, truth: Truth, luck: float) -> list[Tally]:
        tables = [rng.permutation(list(truth))[:4].tolist() for _ in range(pairs)]
        return play(rng, truth, [((a, b), (c, d)) for a, b, c, d in tables], luck)

    return schedule


def adaptive(pairs: int) -> Schedule:
    def schedule(rng: Generator, truth: Truth, luck: float) -> list[Tally]:
        tallies: list[Tally] = []
        left, seed = pairs, int(rng.integers(2**62))
        while left:
            chosen = next_round(list(truth), outlook_by_wins(list(truth), tallies), left, seed)
            tallies += play(rng, truth, [((a,), (b,)) for a, b in chosen], luck)
            left -= len(chosen)
        return tallies

    return schedule


def accuracy(
    schedule: Schedule, *, bots: int, spread: float, luck: float, runs: int, seed: int = 1
) -> Accuracy:
    """How well the ratings match the truth. One seed gives every schedule the same fields."""
    fields, games = np.random.default_rng(seed).spawn(2)
    rows = []
    for _ in range(runs):
        truth = field(fields, bots, spread)
        ratings = rate(list(truth), schedule(games, truth, luck)).ratings
        rows += [(truth[name], rating.elo, rating.low, rating.high) for name, rating in ratings.items()]
    true, elo, low, high = np.array(rows).T
    return Accuracy(
        coverage=float(np.mean((low <= true) & (true <= high))),
        error=np.sqrt(np.mean((elo - true) ** 2)),
        reach=np.median(high - elo),
        stretch=np.polyfit(true, elo, 1)[0],
    )


def report(label: str, found: Accuracy, met: bool) -> bool:
    print(
        f"{label:58} covers {found.coverage:.1%}  error {found.error:5.1f}  ±{found.reach:3.0f}"
        f"  stretch {found.stretch:.2f}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def check_coverage() -> bool:
    met = []
    for pairs, least, most in [(25, 0.93, 0.97), (5, 0.92, 1)]:
        for bots, spread in [(2, 100), (4, 100), (4, 200), (8, 200), (20, 400)]:
            for name, luck in LUCK.items():
                found = accuracy(round_robin(pairs), bots=bots, spread=spread, luck=luck, runs=4000 // bots)
                label = f"{bots} bots spread by {spread}, {pairs} pairs a pairing, luck {name}"
                met.append(report(label, found, least <= found.coverage <= most))
    for name, luck in LUCK.items():
        found = accuracy(mixed_partners(700), bots=8, spread=200, luck=luck, runs=300)
        met.append(report(f"8 mixed partners, 700 pairs, luck {name}", found, 0.93 <= found.coverage <= 0.97))
    return all(met)


def check_adaptive() -> bool:
    met = []
    for pairs, runs in [(5, 30), (1, 60)]:
        for name, luck in LUCK.items():
            measure = partial(accuracy, bots=100, spread=400, luck=luck, runs=runs)
            even = measure(round_robin(pairs))
            report(f"round robin, {9900 * pairs} games, luck {name}", even, True)
            budget = 4950 * pairs * 60 // 100
            found = measure(adaptive(budget))
            good = found.error <= even.error and 0.93 <= found.coverage <= 0.97
            met.append(report(f"adaptive, {2 * budget} games, luck {name}", found, good))
    return all(met)


def check_speed() -> bool:
    """Rating 100,000 games, against the time that it takes to simulate them."""
    rng = np.random.default_rng(1)
    truth = field(rng, 100, 400)
    ratios = []
    for label, schedule in [("round robin", round_robin(10)), ("mixed partners", mixed_partners(50_000))]:
        start = time.perf_counter()
        tallies = schedule(rng, truth, 0)
        played = time.perf_counter()
        table = rate(list(truth), tallies)
        rated = time.perf_counter()
        for better, worse in pairwise(table.ratings):
            table.chance_better(better, worse)
        done = time.perf_counter()
        ratios.append((done - played) / (played - start))
        print(
            f"{label}, {len(tallies)} tallies: rated in {rated - played:.2f} s, neighbours compared in "
            f"{done - rated:.2f} s; {ratios[-1]:.1f}× the simulation"
        )
    return max(ratios) < 3


if __name__ == "__main__":
    checks = {"coverage": check_coverage, "adaptive": check_adaptive, "speed": check_speed}
    if not set(sys.argv[1:]) <= set(checks):
        sys.exit(__doc__)
    met = [checks[name]() for name in sys.argv[1:] or checks]
    sys.exit(not all(met))
