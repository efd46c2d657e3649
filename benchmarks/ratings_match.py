"""Simulate matches: ratings_match.py [PAIRS]

Results are drawn from real pairs between the yardstick and its twin, and from awkward made-up shapes.
With PAIRS, that many real pairs are first played afresh (some 30 a second). Exits with 1 on a missed target.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from arena.ratings.sequential import DEFAULT_CAP, MatchTest, Verdict
from arena.tractor import Game
from arena.tractor.view import Requests
from arena.tractor.worth import MAX_WORTH
from benchmarks.yardstick import decide

MARGIN = 0.02

Shape = Mapping[float, float]

# A pair's levels, and how often: what `play_twins(4000)` gave.
TWINS: Shape = {-1.5: 12, -1.0: 199, -0.5: 163, 0.0: 2429, 0.5: 516, 1.0: 582, 1.5: 96, 2.0: 3}

# Shapes with mean 0.
NOISY: Shape = {-2: 5, -1: 25, 0: 40, 1: 25, 2: 5}
NEARLY_IDENTICAL: Shape = {-1: 1, 0: 98, 1: 1}
RARE_FORFEITS: Shape = {-4: 1, 0: 91, 0.5: 8}


class Outcome(NamedTuple):
    verdicts: Counter[Verdict]
    deals: float
    levels_coverage: float
    points_coverage: float

    def share(self, *verdicts: Verdict) -> float:
        return sum(self.verdicts[verdict] for verdict in verdicts) / self.verdicts.total()


def play_twins(pairs: int) -> Shape:
    rng = random.Random(1)

    def worth(seed: int, team: int) -> float:
        game = Game(seed, format="deal")
        assert game.starter is not None
        requests, level, declarers = Requests(game), game.levels[0], game.starter % 2
        while not game.reason:
            game.apply(decide(requests.decision(1000), rng, 0 if game.turn % 2 == team else 0.1))
        assert game.winner is not None
        won = min(game.levels[game.winner] - level + (game.winner != declarers), MAX_WORTH)
        return won if game.winner == team else -won

    return dict(sorted(Counter((worth(seed, 0) + worth(seed, 1)) / 2 for seed in range(pairs)).items()))


def mean(shape: Shape) -> float:
    return float(np.average(list(shape), weights=list(shape.values())))


def with_mean(shape: Shape, target: float) -> Shape:
    """The same sizes of result, with just enough of them turned over to give this mean."""
    kept = (1 + target / mean(shape)) / 2
    sizes = sorted({sign * value for value in shape for sign in (1, -1)})
    return {value: kept * shape.get(value, 0) + (1 - kept) * shape.get(-value, 0) for value in sizes}


def simulate(
    shape: Shape,
    *,
    runs: int,
    new_test: Callable[[], MatchTest] = lambda: MatchTest(MARGIN, DEFAULT_CAP),
    seed: int = 1,
) -> Outcome:
    rng = random.Random(seed)
    values, weights, truth = list(shape), list(shape.values()), mean(shape)
    tests = [new_test() for _ in range(runs)]
    for test in tests:
        while test.verdict is None:
            for levels in rng.choices(values, weights, k=20):
                # Between the twins a level goes with 16 points, give or take 7.
                test.add(levels, rng.gauss(16 * levels, 7))
    return Outcome(
        Counter(test.verdict for test in tests if test.verdict),
        float(np.mean([test.count for test in tests])),
        float(np.mean([test.levels.low <= truth <= test.levels.high for test in tests])),
        float(np.mean([test.points.low <= 16 * truth <= test.points.high for test in tests])),
    )


def check(label: str, found: Outcome, target: Callable[[Outcome], bool] = lambda found: True) -> bool:
    shares = ", ".join(f"{verdict} {found.share(verdict):.1%}" for verdict in sorted(found.verdicts))
    met = target(found)
    print(
        f"{label}: {shares}; {found.deals:.0f} deals; intervals cover {found.levels_coverage:.1%} (levels), "
        f"{found.points_coverage:.1%} (points){'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def main(twins: Shape) -> bool:
    print(f"the twins' pairs: {twins}, mean {mean(twins):.3f}")
    equals = [
        ("like the twins", with_mean(twins, 0), 300),
        ("noisy", NOISY, 100),
        ("nearly identical", NEARLY_IDENTICAL, 300),
        ("rare forfeits", RARE_FORFEITS, 200),
    ]
    met = [
        check(
            f"equal, {name}", simulate(shape, runs=runs), lambda found: found.share("better", "worse") <= 0.05
        )
        for name, shape, runs in equals
    ]
    met += [
        check("0.16 apart", simulate(with_mean(twins, 0.16), runs=2000), lambda found: found.deals <= 250),
        check(
            "copies", simulate({0: 1}, runs=1), lambda found: found.share("equal") > 0 and found.deals <= 2000
        ),
    ]
    for gap in (0.08, 0.04, 0.02):
        check(f"{gap} apart", simulate(with_mean(twins, gap), runs=200))
    check("noisy, 0.16 apart", simulate({-2: 3, -1: 21, 0: 40, 1: 29, 2: 7}, runs=1000))
    fixed = simulate(with_mean(twins, 0), runs=4000, new_test=lambda: MatchTest.fixed(MARGIN, 200))
    check("equal, --deals 200", fixed)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(play_twins(int(sys.argv[1])) if sys.argv[1:] else TWINS))
