"""Fit the weights of `arena.ratings.luck` to the deals of results files, and write them to luck.json:

    python -m benchmarks.fit_luck FILE...

docs/rating-methods.md gives the runs behind the shipped weights. A fifth of the games is first held out, to
print how much of the variance is explained.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.ratings import luck
from arena.ratings.luck import Dealt, Features, Weights, features_of, luck_of, suit_chances
from arena.ratings.pairings import Floats
from arena.results.packing import decks_dealt
from arena.results.reader import open_results
from arena.tractor.cards import RANKS, SUITS
from arena.tractor.seeds import shuffle
from arena.tractor.worth import margin

RIDGE = 30.0
DECKS_A_RANK = 40_000


class Example(NamedTuple):
    """`margin` is less the mean of deals with the same declarers and attackers."""

    pair: int
    dealt: Dealt
    suit: int
    margin: float


def examples_in(path: Path) -> list[Example]:
    by_sides: dict[tuple[str, str], list[Example]] = {}
    with open_results(path) as results:
        for game in results.games():
            decks = decks_dealt(results.record(game.number))
            for deal, (deck, rank, starter) in zip(results.deals(game.number), decks, strict=False):
                if starter is not None and deal.suit:
                    example = Example(
                        game.pair, Dealt(deck, rank, starter), SUITS.index(deal.suit), margin(deal.points)
                    )
                    by_sides.setdefault((game.seats[starter], game.seats[starter - 1]), []).append(example)
    means = {sides: float(np.mean([one.margin for one in found])) for sides, found in by_sides.items()}
    return [
        one._replace(margin=one.margin - means[sides]) for sides, found in by_sides.items() for one in found
    ]


def fit_declaring(features: Features, suits: Sequence[int]) -> Floats:
    """A conditional logit, by Newton's method."""
    x = features.of_declaring
    weights = np.zeros(x.shape[2])
    for _ in range(20):
        chances = suit_chances(features, weights)[..., None]
        centred = x - (chances * x).sum(axis=1, keepdims=True)
        curvature = np.einsum("dsi,dsj->ij", chances * centred, centred, optimize=True) + np.eye(len(weights))
        weights += np.linalg.solve(curvature, centred[range(len(x)), suits].sum(axis=0) - weights)
    return weights


def fit(examples: Sequence[Example]) -> Weights:
    features, suits = features_of([one.dealt for one in examples]), [one.suit for one in examples]
    x = features.of_play[range(len(examples)), suits]
    x = x - x.mean(axis=0)
    play = np.linalg.solve(x.T @ x + RIDGE * np.eye(x.shape[1]), x.T @ [one.margin for one in examples])
    return Weights(fit_declaring(features, suits).round(4), play.round(4), np.zeros(len(RANKS)))


def mean_by_rank(weights: Weights) -> Floats:
    """Over each deck from all four seats, whose luck mostly cancels."""
    decks = ["".join(shuffle("the mean of luck", number, 0)) for number in range(DECKS_A_RANK // 4)]
    batches = [decks[first : first + 250] for first in range(0, len(decks), 250)]

    def mean(rank: str, batch: list[str]) -> float:
        return float(
            luck_of([Dealt(deck, rank, seat) for deck in batch for seat in range(4)], weights).mean()
        )

    return np.array([np.mean([mean(rank, batch) for batch in batches]) for rank in RANKS]).round(3)


def main(paths: Sequence[str]) -> None:
    by_file = {path: examples_in(Path(path)) for path in paths}
    examples = [one for found in by_file.values() for one in found]
    trial = fit([one for one in examples if one.pair % 5])
    for path, found in by_file.items():
        held_out = [one for one in found if not one.pair % 5]
        margins = np.array([one.margin for one in held_out])
        left = margins - luck_of([one.dealt for one in held_out], trial)
        print(f"{path}: {len(found):,} deals; {1 - left.var() / margins.var():.1%} explained")
    weights = fit(examples)
    weights = weights._replace(means=mean_by_rank(weights))
    lines = [
        f"{json.dumps(name)}: {json.dumps(values.tolist())}" for name, values in weights._asdict().items()
    ]
    Path(luck.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
