"""What a seat can know of a deal from its events.

Every value is immutable and is replaced as a whole, so that a `View` can keep it without copying.
"""

from __future__ import annotations

from arena.tractor import Rules, Trump
from arena.tractor.cards import HAND_SIZE, Cards, pairs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    from arena.tractor.events import Event

    T = TypeVar("T")

Trick = tuple[tuple[int, Cards], ...]


class Memory:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._forget()

    def _forget(self) -> None:
        self.trump = Trump(None, None)
        self.buried: Cards = ()
        self.played: Cards = ()
        self.tricks: tuple[Trick, ...] = ()
        self.hand_sizes: tuple[int, ...] = (HAND_SIZE,) * 4
        self.voids: tuple[frozenset[str], ...] = (frozenset(),) * 4
        self.pairless: tuple[frozenset[str], ...] = self.voids
        self.shown: tuple[Cards, ...] = ((),) * 4
        self.maybe_buried: Cards = ()
        self._starter: int | None = None
        self._trick: Trick = ()

    def record(self, event: Event) -> None:
        """Unknown events change nothing. Nor does a `fault`: the replacing move has its own event."""
        match event["type"]:
            case "deal":
                self._forget()
            case "declare":
                self._show(event["seat"], event["cards"])
            case "trump":
                self.trump, self._starter = Trump(event["rank"], event["suit"]), event["starter"]
                self._show(event["starter"], event["exposed"])
                self.maybe_buried = self.shown[event["starter"]]
            case "bury":
                self.buried = tuple(event["cards"])
            case "play":
                self._play(event["seat"], self.trump.sort(event["cards"]), event.get("withdrawn", ()))
            case "trick":
                self.tricks, self._trick = (*self.tricks, self._trick), ()

    def _show(self, seat: int, cards: Iterable[str]) -> None:
        # A card shown twice may be the same one, as when a single is strengthened to its pair.
        known = self.shown[seat]
        self.shown = _with(self.shown, seat, known + less(cards, known))

    def _play(self, seat: int, cards: Cards, withdrawn: Iterable[str]) -> None:
        if self._trick:
            self._learn_from_follow(seat, cards, lead=self._trick[0][1])
        self._trick += ((seat, cards),)
        self.played += cards
        self.hand_sizes = _with(self.hand_sizes, seat, self.hand_sizes[seat] - len(cards))
        if not (self.shown[seat] or withdrawn):
            return
        maybe_buried = self.maybe_buried if seat == self._starter else ()
        held = less(less(self.shown[seat], maybe_buried), cards)
        self.shown = _with(self.shown, seat, less(self.shown[seat], cards))
        self._show(seat, withdrawn)
        if maybe_buried:
            self.maybe_buried = less(less(self.shown[seat], held), less(withdrawn, held))

    def _learn_from_follow(self, seat: int, cards: Cards, lead: Cards) -> None:
        suit = self.trump.suit_of(lead[0])
        followed = self.trump.in_suit(cards, suit)
        ran_out = len(followed) < len(lead)
        if ran_out:
            self.voids = _with(self.voids, seat, self.voids[seat] | {suit})
        if ran_out or len(pairs_in(followed)) < len(pairs_in(lead)):
            self.pairless = _with(self.pairless, seat, self.pairless[seat] | {suit})


def less(cards: Iterable[str], taken: Iterable[str]) -> Cards:
    """The cards, in their order, less one copy of each taken card that is among them."""
    rest = list(cards)
    for card in taken:
        if card in rest:
            rest.remove(card)
    return tuple(rest)


def _with(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])
