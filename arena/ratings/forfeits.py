"""A forfeit loses the game, whatever its deals said.

A bot that has forfeited gets the strength at which it would be expected to win so many of its games. That
number is a blend of the games that it did win, and of those that its deals would have won it where it did not
forfeit. Neither can rise by forfeiting. Every other bot keeps the strength that its deals gave it.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.model import win_chances
from arena.ratings.pairings import Floats
from arena.ratings.played import SHARES, Played, clustered_gram, gram

# From this share of its games on, a bot is rated by its wins alone.
SHARE_FOR_WINS_ALONE = 0.1

_MOST_STEPS = 200
_LONGEST_STEP = 2.0
# The variance of a strength that rests on no wins, or no losses: as half a game would give.
_VARIANCE_OF_A_SWEEP = 2.0


class _Balance(NamedTuple):
    """By game and place, the wins expected less those credited; and by bot, how their sum moves."""

    excess: Floats
    by_rating: Floats
    by_own_deals: Floats


def weight_of_wins(played: Played, size: int) -> Floats:
    """By bot: 0 for one that never forfeited, rising to 1."""
    games = played.by_bot(np.ones(played.bots.shape), size)
    return np.minimum(played.by_bot(played.forfeits, size) / np.maximum(games, 1) / SHARE_FOR_WINS_ALONE, 1)


def with_forfeits(played: Played, by_deals: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """Strengths, in log-odds of winning a game, and their covariance."""
    size = len(by_deals)
    weights = weight_of_wins(played, size)
    moved = weights > 0
    if not moved.any():
        return by_deals, covariance
    played = played.where(np.asarray(moved[played.bots].any(axis=1)))
    strengths = by_deals.copy()
    for _ in range(_MOST_STEPS):
        balance = _balance(played, strengths, by_deals, weights)
        system = np.where(moved[:, None], balance.by_rating, np.eye(size))
        scale = np.maximum(system.diagonal(), 1e-300)
        inverse = np.linalg.inv(system / scale[:, None] + 1e-9 * np.diag(moved)) / scale
        step = -inverse @ (played.by_bot(balance.excess, size) * moved)
        strengths += step * min(1, _LONGEST_STEP / max(np.abs(step).max(), 1e-12))
        if np.abs(step).max() < 1e-6:
            break
    from_deals = inverse * np.where(moved, balance.by_own_deals, 1)
    surprises = balance.excess * played.counts_once * moved[played.bots]
    noise = clustered_gram(played.cards, played.bots, surprises, size)
    noise += np.diag(_VARIANCE_OF_A_SWEEP * (weights * scale / (1 + scale)) ** 2)
    return strengths, from_deals @ covariance @ from_deals.T + inverse @ noise @ inverse.T


def _balance(played: Played, strengths: Floats, by_deals: Floats, weights: Floats) -> _Balance:
    size, bots = len(strengths), played.bots
    # A bot that is its own partner is all of its team.
    own_share = np.where(bots == bots[:, [2, 3, 0, 1]], 1, 0.5)
    leads = played.leads(strengths)
    expected = win_chances(leads)
    on_its_deals = win_chances(leads + own_share * (by_deals - strengths)[bots])
    # Half a game in all is forgiven, so that a bot which always forfeits has a finite rating.
    kept = np.where(played.forfeits, 0.5 / played.by_bot(np.ones(bots.shape), size).clip(1)[bots], 1)
    # Winning no game says little of a bot that was hardly expected to win one.
    evidence = np.maximum(
        played.by_bot(played.results, size), played.by_bot(kept * win_chances(played.leads(by_deals)), size)
    )
    of_wins = (weights * evidence / (evidence + 1))[bots]
    credited = of_wins * played.results + (1 - of_wins) * kept * on_its_deals
    slope = (1 - of_wins) * kept * on_its_deals * (1 - on_its_deals)
    by_own_deals = played.by_bot(slope * own_share, size)
    net_slope = (expected * (1 - expected) - slope) * np.sign(SHARES) * played.counts_once
    by_rating = gram(bots, net_slope, np.broadcast_to(SHARES, bots.shape), size) + np.diag(by_own_deals)
    return _Balance(expected - credited, by_rating, by_own_deals)
