"""Strengths in points a deal: least squares on every deal's margin, with a term for being the declarers.

Errors take all that was played on one deck as one observation. They are measured about each pairing's own
mean, so that bots which beat each other in a circle do not pass for noise, and are blended with the whole
field's where a pairing has few pairs.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.pairings import Floats
from arena.ratings.played import SHARES, Ints, Played, clustered_gram, gram

# A high guess at the standard deviation of a deal's margin, which counts as so many pairs in the field's.
USUAL_SPREAD = 32.0
IMAGINARY_PAIRS = 2
# The field's variance counts as so many pairs in each pairing's.
BORROWED_PAIRS = 4
# The priors: so many deals in which each bot drew with an average one, and in which declaring gave nothing.
DRAWN_DEALS = 0.5
EVEN_ROLES = 4.0


class Margins(NamedTuple):
    """`role` is the declarers' edge. `variance`, with its `freedom`, is a pair's for each deal in it."""

    strengths: Floats
    role: float
    covariance: Floats
    freedom: float
    variance: float


class _Pairs(NamedTuple):
    """A row for each pair, turned so that those of one pairing, its `cell`, all face the same way."""

    cell: Ints
    places: Ints
    weight: Floats
    deals: Floats
    margin: Floats
    # With r as 1 where this side declared and -1 where it attacked: the sums of r, r² and r × margin.
    roles: Floats
    with_roles: Floats
    role_margin: Floats


def fit_margins(played: Played, trust: Floats) -> Margins:
    """`trust` gives each bot a weight. Its deals tell of others in that measure, and of itself in full."""
    size = len(trust)
    pairs = _pairs_of(played, trust)
    prior = np.diag([*(DRAWN_DEALS * trust), EVEN_ROLES])
    inverse = np.linalg.inv(_information(pairs, pairs.weight, size + 1) + prior)
    totals = pairs.weight[:, None] * _spread(pairs.margin, pairs.role_margin)
    fitted = inverse @ np.bincount(pairs.places.ravel(), totals.ravel(), size + 1).astype(float)

    leads, role = fitted[pairs.places[:, :4]] @ SHARES, fitted[size]
    errors = pairs.margin - leads * pairs.deals - role * pairs.roles
    role_errors = pairs.role_margin - leads * pairs.roles - role * pairs.with_roles
    counts = np.bincount(pairs.cell)[pairs.cell]
    variance, freedom = _field_variance(pairs, errors, len(np.unique(pairs.places)) - 2)
    own_share = pairs.weight * np.sqrt(counts / (counts - 1 + BORROWED_PAIRS))
    scores = own_share[:, None] * _spread(_centred(errors, pairs), _centred(role_errors, pairs))
    borrowed = variance * pairs.weight**2 * BORROWED_PAIRS / (counts - 1 + BORROWED_PAIRS)
    noise = clustered_gram(played.cards[played.first_of_pair], pairs.places, scores, size + 1)
    noise += _information(pairs, borrowed, size + 1) + USUAL_SPREAD**2 * prior * [*trust, 1]
    return Margins(fitted[:size], float(role), (inverse @ noise @ inverse)[:size, :size], freedom, variance)


def _pairs_of(played: Played, trust: Floats) -> _Pairs:
    size = len(trust)
    bots = played.bots[played.first_of_pair]
    first, second = (np.sort(bots[:, team::2], axis=1) @ [size, 1] for team in (0, 1))
    sign = np.where(first < second, 1, -1)
    cell = np.unique(np.minimum(first, second) * size**2 + np.maximum(first, second), return_inverse=True)[1]
    bots = np.where(sign[:, None] > 0, bots, bots[:, [1, 0, 3, 2]])
    declared, attacked = (
        played.by_pair(role).reshape(-1, 2).T for role in (played.declared, played.attacked)
    )
    return _Pairs(
        cell=cell,
        places=np.column_stack([bots, np.full(len(bots), size)]),
        weight=trust[bots].min(axis=1, initial=1),
        deals=played.by_pair(played.scored),
        margin=sign * played.by_pair(played.margin),
        roles=sign * (declared[0] - attacked[0]),
        with_roles=declared[0] + attacked[0],
        role_margin=declared[1] - attacked[1],
    )


def _spread(of_bots: Floats, of_role: Floats) -> Floats:
    """By pair: the values at its five `places`."""
    return np.column_stack([np.outer(of_bots, SHARES), of_role])


def _information(pairs: _Pairs, weights: Floats, size: int) -> Floats:
    """The sum over deals of each one's row of the design times itself."""
    ones, zeros = np.ones(len(weights)), np.zeros(len(weights))
    of_bots = gram(pairs.places, _spread(weights, zeros), _spread(pairs.deals, pairs.roles), size)
    return of_bots + gram(
        pairs.places, _spread(zeros, ones), _spread(weights * pairs.roles, weights * pairs.with_roles), size
    )


def _centred(errors: Floats, pairs: _Pairs) -> Floats:
    means = np.bincount(pairs.cell, errors) / np.bincount(pairs.cell, pairs.deals)
    return np.asarray(errors - pairs.deals * means[pairs.cell])


def _field_variance(pairs: _Pairs, errors: Floats, fitted: int) -> tuple[float, float]:
    """Within pairings; but about the fit itself, where few pairings have more than one pair."""
    within, about_fit = len(errors) - len(np.unique(pairs.cell)), max(len(errors) - fitted, 0)
    errors, freedom = (
        (_centred(errors, pairs), within) if 2 * within >= min(about_fit, 100) else (errors, about_fit)
    )
    observed = np.sum(pairs.weight * errors**2) / max(np.sum(pairs.weight * pairs.deals), 1e-9) * len(errors)
    freedom += IMAGINARY_PAIRS
    return float(observed + IMAGINARY_PAIRS * USUAL_SPREAD**2) / freedom, freedom
