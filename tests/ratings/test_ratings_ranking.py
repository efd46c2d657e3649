from dataclasses import astuple
from itertools import combinations, pairwise

import numpy as np
import pytest

from arena.ratings.ranking import Tally, rate
from benchmarks.ratings_leaderboard import LUCK, accuracy, field, mixed_partners, round_robin


def pairs(first, second, score, count):
    """Teams are strings of one-letter names."""
    return Tally(tuple(first), tuple(second), 2, score, count)


@pytest.mark.parametrize("count", [5, 50])
def test_a_ladder_of_sweeps_is_ordered_and_clearly_apart(count):
    table = rate("badc", [pairs(a, b, 2, count) for a, b in combinations("dcba", 2)])
    assert list(table.ratings) == list("dcba")
    assert all(table.chance_better(a, b) > 0.99 for a, b in pairwise("dcba"))
    assert table.bounds == {"d": "lower", "a": "upper"}
    assert table.groups == [list("abcd")]


def test_one_swept_pair_separates_nobody():
    table = rate("ab", [pairs("a", "b", 2, 1)])
    assert 0.7 < table.chance_better("a", "b") < 0.9
    assert table.chance_better("b", "a") == pytest.approx(1 - table.chance_better("a", "b"))
    assert table.chance_better("a", "a") == 0.5


def test_more_sweeps_never_mean_less_certainty():
    chances = [rate("ab", [pairs("a", "b", 2, count)]).chance_better("a", "b") for count in range(1, 20)]
    assert chances == sorted(chances)


def test_a_draw_ends_a_clean_sweep():
    assert rate("ab", [pairs("a", "b", 2, 9), pairs("a", "b", 1.5, 1)]).bounds == {}


def test_bots_without_games_are_unknown_and_move_nobody():
    tallies = [pairs("a", "b", 2, 3), pairs("a", "b", 1, 4), pairs("a", "z", 0, 0)]
    alone, table = rate("ab", tallies), rate("abz", tallies)
    assert astuple(table.ratings["a"]) == pytest.approx(astuple(alone.ratings["a"]))
    assert astuple(table.ratings["z"]) == pytest.approx((1500, 716, 2284), abs=1)
    assert (table.groups, table.bounds, table.chance_better("a", "z")) == ([["a", "b"]], {}, 0.5)


@pytest.mark.parametrize("anchor", [None, "a"])
def test_no_games_at_all(anchor):
    table = rate("ab", [], anchor=anchor)
    assert table.ratings["b"].elo == 1500
    assert 2000 < table.ratings["b"].high < 3000
    assert (table.groups, table.bounds) == ([], {})


def test_groups_that_never_met_are_named_and_not_compared():
    tallies = [pairs("a", "b", 1, 500), pairs("c", "d", 2, 50), pairs("d", "e", 1, 50)]
    table = rate("abcde", tallies, anchor="a")
    assert table.groups == [["c", "d", "e"], ["a", "b"]]
    assert table.chance_better("c", "a") == 0.5
    assert table.ratings["b"].high < 1510
    assert table.ratings["d"].high - table.ratings["d"].low > 1000


def test_a_partner_counts_for_half_of_the_team():
    tallies = [pairs("a" + b, c + d, 1.5, 10_000) for b, c, d in ("bcd", "cbd", "dcb")]
    ratings = rate("abcd", tallies).ratings
    assert ratings["a"].elo - ratings["b"].elo == pytest.approx(2 * 400 * np.log10(3), abs=0.1)


def test_partners_that_never_part_cannot_be_told_apart():
    table = rate("abcd", [pairs("ab", "cd", 1.5, 100), pairs("dc", "ba", 0.5, 100)])
    assert table.ratings["a"].elo == pytest.approx(table.ratings["b"].elo)
    assert table.ratings["a"].high - table.ratings["a"].low > 1000
    assert table.chance_better("a", "b") == 0.5
    assert table.groups == [list("abcd")]


def test_a_bot_on_both_sides_neither_wins_nor_loses():
    table = rate("abc", [pairs("ab", "ac", 2, 10), pairs("ab", "ba", 2, 10)])
    assert list(table.ratings) == list("bac")
    assert table.bounds == {"b": "lower", "c": "upper"}


@pytest.mark.parametrize("luck", LUCK.values(), ids=LUCK)
@pytest.mark.parametrize(("count", "least", "most"), [(25, 0.93, 0.97), (5, 0.92, 0.98)])
def test_intervals_cover_the_truth(luck, count, least, most):
    found = accuracy(round_robin(count), bots=8, spread=200, luck=luck, runs=150)
    assert least <= found.coverage <= most


def test_a_wide_field_keeps_its_width():
    found = accuracy(round_robin(1), bots=50, spread=400, luck=0, runs=20)
    assert found.stretch == pytest.approx(1, abs=0.03)


def test_intervals_cover_mixed_partners():
    assert 0.93 <= accuracy(mixed_partners(200), bots=8, spread=200, luck=0, runs=100).coverage <= 0.98


@pytest.mark.parametrize("luck", LUCK.values(), ids=LUCK)
def test_equals_are_seldom_called_apart(luck):
    rng = np.random.default_rng(1)
    truth = field(rng, 4, 0)
    tables = [rate(list(truth), round_robin(5)(rng, truth, luck)) for _ in range(150)]
    chances = np.array([table.chance_better(a, b) for table in tables for a, b in combinations(truth, 2)])
    assert 0.005 < np.mean(abs(chances - 0.5) > 0.475) < 0.07
