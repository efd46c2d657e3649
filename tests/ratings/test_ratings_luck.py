import numpy as np
import pytest

from arena.ratings.luck import Dealt, luck_of
from arena.tractor.cards import RANKS, SUITS

PACKS = [rank + suit for rank in RANKS for suit in SUITS] * 2 + ["BJ", "RJ"] * 2


def decks(count):
    rng = np.random.default_rng(1)
    return [rng.permutation(PACKS).tolist() for _ in range(count)]


@pytest.mark.parametrize("rank", ["2", "5", "K"])
def test_luck_is_nothing_on_average_so_a_team_gains_nothing_by_the_rank_it_plays(rank):
    luck = luck_of([Dealt("".join(deck), rank, 0) for deck in decks(3000)])
    assert luck.std() > 10 and abs(luck.mean()) < 3.5 * luck.std() / 3000**0.5


def test_jokers_are_worth_points_to_the_side_that_holds_them():
    jokers_first = ["".join(sorted(deck, key=lambda card: card not in ("BJ", "RJ"))) for deck in decks(100)]
    held, faced = (luck_of([Dealt(deck, "7", starter) for deck in jokers_first]).mean() for starter in (0, 1))
    assert held > 10 and faced < -10
