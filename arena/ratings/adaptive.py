"""Which pairings to play next, so that each game teaches as much as it can."""

import hashlib
from collections.abc import Sequence

import numpy as np

from arena.ratings.model import Model, win_chances
from arena.ratings.pairings import Floats, Pairings, Tally
from arena.ratings.ranking import DEFAULT_PRIOR

# The share of pairs that ignore the ratings, so that bots that beat each other in circles still meet.
UNIFORM_SHARE = 0.1
# The plan takes rating gaps at this fraction of their size. Playing only the nearest neighbours would feed
# on early luck and stretch the table.
GAP_TRUST = 0.75
PLANNING_STEPS = 8
SMALLEST_ROUND = 64


def next_round(
    names: Sequence[str], tallies: Sequence[Tally], pairs_left: int, seed: int
) -> list[tuple[str, str]]:
    """The pairs of the next round, given the results of all earlier ones. A pairing may come up often."""
    if len(names) < 2:
        raise ValueError("a round needs at least two bots")
    names = sorted(names)
    pairings = Pairings(names, tallies)
    played = int(pairings.pairs.sum())
    # Rounds grow with the run: later results change the plan less, and workers idle at each round's end.
    size = max(SMALLEST_ROUND, 2 * len(names), played // 4)
    key = f"{seed}/{played}"

    firsts, seconds = np.triu_indices(len(names), 1)
    shares = _plan(Model(pairings, DEFAULT_PRIOR), size)
    chosen = _welcomes(pairings, key)
    chosen += [(firsts[pick], seconds[pick]) for pick in _draw(shares, size - len(chosen), key)]
    return [(names[first], names[second]) for first, second in chosen[: max(pairs_left, 0)]]


def _plan(model: Model, pairs: int) -> Floats:
    """Each pairing's share of a round, in `triu_indices` order, to shrink the sum of the ratings' variances.

    Each step looks at the variances that the plan would leave, and scales every pairing's share by how
    fast more of its games would shrink them (the multiplicative algorithm for an A-optimal design).
    """
    strengths, now = model.strengths, model.plain_covariance
    firsts, seconds = np.triu_indices(len(strengths), 1)
    chances = win_chances(GAP_TRUST * (strengths[firsts] - strengths[seconds]))
    pair_information = 2 * chances * (1 - chances)
    shares = aimed = uniform = np.full(len(firsts), 1 / len(firsts))
    for _ in range(PLANNING_STEPS):
        links = np.zeros_like(now)
        links[firsts, seconds] = links[seconds, firsts] = pairs * shares * pair_information
        information = np.diag(links.sum(axis=1)) - links
        after = np.linalg.solve(np.eye(len(now)) + now @ information, now)
        square = after @ after
        gains = square[firsts, firsts] + square[seconds, seconds] - 2 * square[firsts, seconds]
        aimed = aimed * pair_information * gains
        aimed /= aimed.sum()
        shares = UNIFORM_SHARE * uniform + (1 - UNIFORM_SHARE) * aimed
    return shares


def _welcomes(pairings: Pairings, key: str) -> list[tuple[int, int]]:
    """A pair for each bot with no games, with the next in a random ring. A first round thus links all."""
    ring = _shuffled(pairings.size, f"{key}/ring")
    played = pairings.has_played
    links = [(bot, after) for bot, after in zip(ring, ring[1:] + ring[:1], strict=True) if not played[bot]]
    # Every other link first, so that a round cut short still seats as many bots as it can.
    return [(min(link), max(link)) for link in links[::2] + links[1::2]]


def _draw(shares: Floats, count: int, key: str) -> list[int]:
    """`count` indices in random order, each as often as its share says, rounded up or down at random.

    The marks fall at a random offset, so noise in a share's last bits does not move a pick.
    """
    order = np.array(_shuffled(len(shares), f"{key}/order"))
    marks = (np.array(_shuffled(count, f"{key}/marks")) + _uniforms(1, f"{key}/offset")) / count
    return [int(pick) for pick in order[np.searchsorted(np.cumsum(shares[order])[:-1], marks)]]


def _shuffled(count: int, key: str) -> list[int]:
    return [int(place) for place in np.argsort(_uniforms(count, key), kind="stable")]


def _uniforms(count: int, key: str) -> Floats:
    """Numbers in [0, 1) from a hash: no library promises that its generator will stay the same."""
    return np.asarray(np.frombuffer(hashlib.shake_256(key.encode()).digest(4 * count), dtype="<u4") / 2**32)
