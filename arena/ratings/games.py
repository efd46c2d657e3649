"""Ratings from a plain list of games: the public way in."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable

from arena.ratings.pairings import Tally
from arena.ratings.ranking import DEFAULT_PRIOR, Rating, rate


def fit(
    games: Iterable[tuple[str, str, float, Hashable]],
    *,
    anchor: str | None = None,
    prior: float = DEFAULT_PRIOR,
) -> dict[str, Rating]:
    """Bradley-Terry ratings with 95% intervals, best first.

    A game is `(first, second, score, pair)`: two names, the first's score (1, 0.5 or 0), and a key shared
    by the games that these two played on the same cards. Other pairings may use the same key for other
    cards; a game whose key is None stands alone.

    The mean rating is 1500, or the anchor's is. `prior` is the number of imaginary drawn games for each
    bot. At 0 the fit is plain maximum likelihood, and a clean sweep raises ValueError.
    """
    if not 0 <= prior < math.inf:
        raise ValueError(f"prior is {prior!r}: give a number of drawn games, 0 or more")
    pairs: defaultdict[tuple[str, str, Hashable], list[float]] = defaultdict(list)
    for first, second, score, pair in games:
        if score not in (0, 0.5, 1):
            raise ValueError(f"the score of {first!r} against {second!r} is {score!r}: give 1, 0.5 or 0")
        key = object() if pair is None else pair
        if first <= second:
            pairs[first, second, key].append(float(score))
        else:
            pairs[second, first, key].append(1 - float(score))
    tallies = [Tally((a,), (b,), len(scores), sum(scores), 1) for (a, b, _), scores in pairs.items()]
    names = sorted({name for a, b, _ in pairs for name in (a, b)})
    return rate(names, tallies, anchor=anchor, prior=prior).ratings
