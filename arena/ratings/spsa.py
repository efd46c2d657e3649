"""Finding good parameters by SPSA: nudge them all at once, both ways, and lean towards the side that won.

Every parameter runs from 0 to 1 here. A step is the deal's gain over the root of the sum of all squared gains
so far, so that steps suit any bot's noise, shrink by themselves, and do not depend on the run's length.
"""

import math
from collections.abc import Sequence

import numpy as np

from arena.ratings.pairings import Floats
from arena.tractor.seeds import derive

_STEP = 0.08
# A wide nudge rises above the luck of the cards. It narrows near a bound, where it would be lopsided, and
# slowly with time, since a hill's two sides are seldom alike.
_WIDEST_NUDGE, _NARROWEST_NUDGE = 0.25, 0.1
_DEALS_TO_NARROW = 2000
_USUAL_GAIN = 24.0
_FEWEST_DEALS_IMAGINED = 50
_LEAST_LAG = 32


class Spsa:
    """A deal's trial depends only on deals well before it, so many can be played at once, in any order."""

    def __init__(self, start: Sequence[float], seed: str) -> None:
        self._seed = seed
        self._places = {0: np.array(start, dtype=float)}
        # As if some deals had gone before. Each parameter pays for the luck in the first steps, so the more
        # parameters there are, the more gently they set out.
        self._squares = max(_FEWEST_DEALS_IMAGINED, len(start) ** 2) * _USUAL_GAIN**2
        self.deals = 0
        # The mean of the places so far, weighted towards the later ones. It is steadier than the last.
        self.best = self._places[0]

    def is_ready_for(self, deal: int) -> bool:
        return _looks_back_to(deal) <= self.deals

    def trial(self, deal: int) -> tuple[Floats, Floats]:
        """The two sides of this deal, counted from 0."""
        place = self._places[_looks_back_to(deal)]
        widest = _WIDEST_NUDGE * (1 + deal / _DEALS_TO_NARROW) ** -0.1
        nudge = np.clip(np.minimum(place, 1 - place), _NARROWEST_NUDGE, widest) * self._signs(deal)
        return np.clip(place + nudge, 0, 1), np.clip(place - nudge, 0, 1)

    def learn(self, gain: float) -> None:
        """The points by which the first side of the next deal did better than the second."""
        self._squares += gain**2
        step = _STEP * gain / math.sqrt(self._squares) * self._signs(self.deals)
        place = np.clip(self._places[self.deals] + step, 0, 1)
        self.deals += 1
        self._places[self.deals] = place
        self._places.pop(_looks_back_to(self.deals) - 1, None)
        self.best = self.best + (place - self.best) * 2 / (self.deals + 1)

    def _signs(self, deal: int) -> Floats:
        drawn = np.frombuffer(derive(len(self.best), self._seed, "nudge", deal), dtype=np.uint8)
        return np.where(drawn < 128, -1.0, 1.0)


def _looks_back_to(deal: int) -> int:
    return max(0, deal - max(_LEAST_LAG, deal // 10))
