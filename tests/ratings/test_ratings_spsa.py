"""SPSA, on made-up hills with the noise of real deals."""

import numpy as np
import pytest

from arena.ratings.spsa import Spsa

BEST = np.array([0.8, 0.2, 0.7])


def climbed(start, height, seed, deals=3000):
    spsa, rng = Spsa(start, str(seed)), np.random.default_rng(seed)
    for deal in range(deals):
        first, second = spsa.trial(deal)
        assert min(*first, *second) >= 0 and max(*first, *second) <= 1
        spsa.learn(height(first) - height(second) + rng.normal(0, 24))
    return spsa.best


@pytest.mark.parametrize("steepness", [15, 150])
def test_it_finds_a_planted_optimum_with_no_step_size_chosen(steepness):
    best = climbed([0.43, 0.57, 0.33, 0.5], lambda at: -steepness * ((at[:3] - BEST) ** 2).sum(), steepness)
    assert abs(best[:3] - BEST).mean() < 0.1


def test_it_goes_to_a_bound_and_leaves_one():
    best = climbed([0.0, 0.5], lambda at: 20 * (at[0] - at[1]), 1, deals=1500)
    assert best[0] > 0.85 and best[1] < 0.1


def test_a_trial_is_the_same_however_far_the_results_lag():
    eager, late, ordered = Spsa([0.5, 0.5], "lag"), Spsa([0.5, 0.5], "lag"), {}
    for deal in range(600):
        while late.is_ready_for(len(ordered)):
            ordered[len(ordered)] = late.trial(len(ordered))
        assert np.array_equal(eager.trial(deal), ordered[deal]) and len(ordered) > deal + 30
        for spsa in (eager, late):
            spsa.learn(deal % 7 - 2)
