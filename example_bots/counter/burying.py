"""Burying: toward voids, keeping aces and pairs, and hiding points only behind strong trumps."""

from itertools import combinations

from cards import TRUMPS, Cards, without
from weights import weights

from arena.sdk import View
from arena.tractor import points

TALON_SIZE = 8
SIDE_RANK = 12  # The strength of the trump rank outside the trump suit.
USUAL_CONTROL = 16


def choose_burial(view: View) -> Cards:
    """Try emptying no side suit, each one and each two."""
    burying = Burying(view)
    targets = (suits for count in range(3) for suits in combinations(burying.side_suits, count))
    return min(map(burying.emptying, targets), key=burying.cost)


class Burying:
    def __init__(self, view: View) -> None:
        self._hand, self._trump = view.hand, view.trump
        self.side_suits = [suit for suit in "CDHS" if suit != view.trump.suit]
        self._trumps = view.trump.in_suit(view.hand, TRUMPS)
        top_rank = "K" if view.trump.rank == "A" else "A"
        self._aces = [top_rank + suit for suit in self.side_suits]
        # Buried points are safe if our trumps can take the last trick.
        control = sum(1 + max(0, view.trump.strength(card) - SIDE_RANK) for card in self._trumps)
        self._point_cost = weights.bury_points - weights.bury_control * (control - USUAL_CONTROL)

    def emptying(self, suits: tuple[str, ...]) -> Cards:
        """The cheapest burial that begins with these suits, aces aside."""

        def order(card: str) -> tuple[bool, float]:
            return self._trump.suit_of(card) not in suits or card in self._aces, self._card_cost(card)

        return tuple(sorted(self._hand, key=order)[:TALON_SIZE])

    def cost(self, burial: Cards) -> float:
        losers = [self._trump.suit_of(card) for card in without(self._hand, burial) if card not in self._aces]
        shortness = sum(weights.void_fall ** losers.count(suit) for suit in self.side_suits)
        ruffs = weights.bury_void * min(1, len(self._trumps) / 8) * shortness
        return sum(map(self._card_cost, burial)) - ruffs

    def _card_cost(self, card: str) -> float:
        strength = self._trump.strength(card)
        if card in self._trumps:
            return weights.bury_trump + strength
        return (
            weights.bury_step * strength
            + self._point_cost * points([card])
            + weights.bury_ace * (card in self._aces)
            + weights.bury_pair * (self._hand.count(card) == 2)
        )
