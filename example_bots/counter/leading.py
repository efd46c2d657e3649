"""Leading: valued like following, with throws added and a regard for whose trumps a lead draws."""

from collections.abc import Iterator

from cards import TRUMPS, Cards, pairs_in
from odds import Odds
from outlook import Outlook
from weights import weights
from worth import Worth

from arena.sdk import View
from arena.tractor import points


def choose_lead(view: View) -> Cards:
    odds = Odds(view)
    worth = Worth(odds)
    outlooks: dict[tuple[str, str, int, int], Outlook] = {}
    draws = {suit: trumps_drawn(odds, suit) for suit in set(map(view.trump.suit_of, view.hand))}

    def value(cards: Cards) -> float:
        suit = view.trump.suit_of(cards[0])
        kind = suit, view.shape(cards), len(cards), len(set(cards))
        if kind not in outlooks:
            outlooks[kind] = Outlook(odds, cards)
        gain = outlooks[kind].value(cards, True, points(cards)) - weights.lead_thrift * worth.of(cards)
        if suit != TRUMPS:
            gain += weights.long_lead * (len(cards) - 1)
        return gain + len(cards) * draws[suit]

    return max([*view.options, *throws(odds)], key=value)


def trumps_drawn(odds: Odds, suit: str) -> float:
    """What it is worth that each card of this lead takes trumps out of the other hands."""
    view = odds.view
    if suit != TRUMPS:
        theirs = sum(odds.void(seat, suit) * (1 - odds.void(seat, TRUMPS)) for seat in odds.opponents)
        return weights.forcing * min(1, theirs)
    ours = len(view.trump.in_suit(view.hand, TRUMPS)) + odds.length(view.partner, TRUMPS)
    theirs = sum(odds.length(seat, TRUMPS) for seat in odds.opponents)
    zeal = 0 if view.attacking else weights.declarers_draw
    return zeal + weights.draw_when_longer * (ours - theirs) / (ours + theirs)


def throws(odds: Odds) -> Iterator[Cards]:
    """In each suit, all the singles and pairs that the other seats are unlikely to beat."""
    view = odds.view
    for suit in dict.fromkeys(map(view.trump.suit_of, view.hand)):
        held = view.trump.in_suit(view.hand, suit)
        pairs = pairs_in(held)
        safe = [
            card for card in held if odds.unbeaten(card, card in pairs, odds.others) >= weights.throw_safety
        ]
        if len(set(safe)) > 1:
            yield tuple(safe)
