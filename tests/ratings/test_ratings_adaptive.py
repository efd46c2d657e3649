from collections import Counter

import numpy as np
import pytest

from arena.ratings import adaptive as planner
from arena.ratings import ranking
from arena.ratings.ranking import Tally, rate
from benchmarks.ratings_leaderboard import accuracy, adaptive, field, round_robin

PLENTY = 10**6


def next_round(names, tallies, left, seed):
    return planner.next_round(names, planner.outlook_by_wins(names, tallies), left, seed)


@pytest.fixture
def season():
    rng = np.random.default_rng(1)
    truth = field(rng, 12, 400)
    return list(truth), round_robin(10)(rng, truth, 0)


def test_a_round_depends_on_the_seed_but_not_on_order(season):
    names, tallies = season
    chosen = next_round(names, tallies, PLENTY, 7)
    assert next_round(names[::-1], tallies[::-1], PLENTY, 7) == chosen
    assert next_round(names, tallies, PLENTY, 8) != chosen


def test_a_seed_gives_the_same_round_everywhere():
    """Stored runs resume by planning their rounds again."""
    tallies = [Tally(("a",), ("b",), 2, 2, 3), Tally(("b",), ("c",), 2, 1, 3)]
    assert (
        " ".join(a + b for a, b in next_round("abcd", tallies, 12, 2**127))
        == "ad ad ab ac ac cd ab bd bd ad bd cd"
    )


def test_float_noise_does_not_change_a_round(monkeypatch):
    names = [f"bot{number}" for number in range(16)]
    exact = [next_round(names, [], PLENTY, seed) for seed in range(20)]
    rng = np.random.default_rng(1)
    monkeypatch.setattr(ranking, "win_chances", lambda leads: rng.normal(0.5, 1e-7, leads.shape))
    assert [next_round(names, [], PLENTY, seed) for seed in range(20)] == exact


@pytest.mark.parametrize("left", [0, 1, 5, 64])
def test_the_budget_only_cuts_a_round_short(season, left):
    chosen = next_round(*season, left, 1)
    assert len(chosen) == left
    assert chosen == next_round(*season, PLENTY, 1)[:left]


@pytest.mark.parametrize("bots", [2, 3, 100])
def test_the_first_round_links_every_bot(bots):
    names = [str(number) for number in range(bots)]
    chosen = next_round(names, [], PLENTY, 1)
    assert all(a != b for a, b in chosen)
    assert {name for pair in chosen[: (bots + 1) // 2] for name in pair} == set(names)
    assert rate(names, [Tally((a,), (b,), 2, 1, 1) for a, b in chosen]).groups == [sorted(names)]


def test_a_newcomer_plays_first_and_most(season):
    names, tallies = season
    chosen = next_round([*names, "new"], tallies, PLENTY, 1)
    assert "new" in chosen[0]
    assert Counter(name for pair in chosen for name in pair).most_common(1)[0][0] == "new"


def test_a_hopeless_pairing_keeps_its_uniform_share():
    chosen = next_round("abc", [Tally((a,), (b,), 2, 2, 600) for a, b in ("ab", "bc")], PLENTY, 1)
    assert chosen.count(("a", "c")) / len(chosen) == pytest.approx(0.1 / 3, abs=0.005)


def test_one_bot_is_refused():
    with pytest.raises(ValueError, match="two bots"):
        next_round(["a"], [], 5, 1)


@pytest.mark.slow
def test_three_fifths_of_the_games_rate_about_as_well_as_a_round_robin():
    """Too few runs to see the last tenth, which the benchmark does. A blind schedule errs 1.29 times more."""
    setting = {"bots": 40, "spread": 400, "luck": 0, "runs": 20}
    found = accuracy(adaptive(780 * 3), **setting)
    assert found.error < 1.1 * accuracy(round_robin(5), **setting).error
    assert 0.92 <= found.coverage <= 0.97
