"""Dealing the unseen cards at random, so that they fit what a seat knows."""

from __future__ import annotations

from arena.sdk.memory import less
from arena.tractor.cards import Cards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Protocol

    from arena.tractor import Trump

    class Knowledge(Protocol):
        """The part of a `View` that bears on where the cards lie."""

        seat: int
        starter: int | None
        trump: Trump
        hand: Cards
        hand_sizes: tuple[int, ...]
        voids: tuple[frozenset[str], ...]
        pairless: tuple[frozenset[str], ...]
        shown: tuple[Cards, ...]
        maybe_buried: Cards

        @property
        def unseen(self) -> Cards: ...


# Places are the four seats and the talon. A claim is a card and the places where it may lie.
_TALON = 4
_Claim = tuple[str, tuple[int, ...]]
_MOST_ATTEMPTS = 100


def deal_unseen(known: Knowledge, rng: Random) -> list[Cards]:
    claims = _claims(known)
    for _ in range(_MOST_ATTEMPTS):
        rng.shuffle(claims)
        # The cards with the fewest places go first, so that few have to be moved again.
        claims.sort(key=lambda claim: len(claim[1]))
        layout = _Layout(known, rng)
        if all(layout.add(claim, set()) for claim in claims):
            hands = [known.trump.sort(card for card, _ in pile) for pile in layout.piles[:_TALON]]
            hands[known.seat] = known.hand
            return hands
    raise ValueError("no deal fits the events that this seat was sent")


def _claims(known: Knowledge) -> list[_Claim]:
    others = [seat for seat in range(4) if seat != known.seat]
    talon = () if known.seat == known.starter else (_TALON,)
    claims: list[_Claim] = []
    for seat in others:
        doubtful = known.maybe_buried if seat == known.starter else ()
        claims += [(card, (seat,)) for card in less(known.shown[seat], doubtful)]
        claims += [(card, (seat, _TALON)) for card in doubtful]
    claims += [(card, (*others, *talon)) for card in less(known.unseen, [card for card, _ in claims])]
    voids = (*known.voids, frozenset())
    return [
        (card, tuple([place for place in places if known.trump.suit_of(card) not in voids[place]]))
        for card, places in claims
    ]


class _Layout:
    def __init__(self, known: Knowledge, rng: Random) -> None:
        self.piles: list[list[_Claim]] = [[] for _ in range(_TALON + 1)]
        talon_size = len(known.unseen) + len(known.hand) - sum(known.hand_sizes)
        self._sizes = (*known.hand_sizes, talon_size)
        self._pairless = (*known.pairless, frozenset[str]())
        self._suit_of = known.trump.suit_of
        self._rng = rng

    def add(self, claim: _Claim, tried: set[int]) -> bool:
        """Put the card in a free slot, or in place of one that can move on to a place not yet tried."""
        card, places = claim
        allowed = [place for place in places if place not in tried and not self._forbidden_pair(card, place)]
        room = [self._sizes[place] - len(self.piles[place]) for place in allowed]
        if any(room):
            self.piles[self._rng.choices(allowed, room)[0]].append(claim)
            return True
        tried.update(allowed)
        for place in allowed:
            pile = self.piles[place]
            for index in self._rng.sample(range(len(pile)), len(pile)):
                if self.add(pile[index], tried):
                    pile[index] = claim
                    return True
        return False

    def _forbidden_pair(self, card: str, place: int) -> bool:
        pairless = self._suit_of(card) in self._pairless[place]
        return pairless and any(card == other for other, _ in self.piles[place])
