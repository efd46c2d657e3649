"""What the cards in our hand are good for later, in points."""

from bisect import bisect_right

from cards import SUITS, TRUMPS, Cards, without
from odds import Odds
from weights import weights

from arena.tractor import points


class Worth:
    def __init__(self, odds: Odds) -> None:
        view = odds.view
        self._odds = odds
        self._view = view
        self._trump = view.trump
        self._held = {suit: view.trump.in_suit(view.hand, suit) for suit in SUITS}
        self._cards: dict[str, float] = {}
        buried = points(view.buried) if view.buried else weights.talon_guess
        self._last_trick = (weights.last_trick + weights.talon * buried) / (1 + len(view.hand) / 8)

    def of(self, cards: Cards) -> float:
        """What the hand loses with these cards."""
        loss = 0.0
        for card in dict.fromkeys(cards):
            loss += cards.count(card) * self._of_card(card)
            if self._view.hand.count(card) == 2:
                loss += self._of_pair(card)
        for suit in dict.fromkeys(map(self._trump.suit_of, cards)):
            spent = self._trump.in_suit(cards, suit)
            loss += self._guard_lost(spent) if suit == TRUMPS else -self._shortness_gained(suit, len(spent))
        return loss

    def _of_card(self, card: str) -> float:
        if card not in self._cards:
            suit, strength, top = self._trump.suit_of(card), self._trump.strength(card), self._topness(card)
            if suit == TRUMPS:
                worth = weights.trump + weights.trump_step * strength + weights.top_trump * top
                kept = weights.trump_points_kept
            else:
                top *= self._unruffed(suit)
                worth = weights.side_step * strength + weights.top_card * top
                kept = weights.side_points_kept
            self._cards[card] = worth + points([card]) * (kept + weights.top_points_kept * top)
        return self._cards[card]

    def _topness(self, card: str) -> float:
        """1 for a card that nothing unseen beats, falling with each card that does."""
        suit, strength = self._trump.suit_of(card), self._trump.strength(card)
        unseen = self._odds.unseen[suit]
        higher = len(unseen) - bisect_right(unseen, strength, key=self._trump.strength)
        return (weights.trump_fall if suit == TRUMPS else weights.side_fall) ** higher

    def _unruffed(self, suit: str) -> float:
        return 1 - weights.ruff_fear * self._odds.opponent_void(suit)

    def _of_pair(self, card: str) -> float:
        """Beyond its two cards."""
        return weights.pair * self._odds.unbeaten(card, 1, self._odds.opponents)

    def _shortness_gained(self, suit: str, spent: int) -> float:
        """The shorter a side suit, the sooner we can ruff it."""
        length = len(self._held[suit])
        nearer = weights.void_fall ** (length - spent) - weights.void_fall**length
        ruffs = min(1, len(self._held[TRUMPS]) / 3) * min(1, len(self._odds.hidden[suit]) / 8)
        return weights.void * nearer * ruffs

    def _guard_lost(self, spent: Cards) -> float:
        """Our best trump is our hope for the last trick, and with it the talon."""
        best = self._held[TRUMPS][-1]
        if best not in spent:
            return 0.0
        kept = without(self._held[TRUMPS], spent)
        return self._last_trick * (self._guard(best) - (self._guard(kept[-1]) if kept else 0))

    def _guard(self, card: str) -> float:
        return weights.any_guard + (1 - weights.any_guard) * self._odds.unbeaten(
            card, 0, self._odds.opponents
        )
