"""Declaring: show the suit that gives us clearly more trumps than we would have otherwise."""

from cards import Cards
from weights import weights

from arena.sdk import View

JOKERS = ("BJ", "RJ")


def choose_declaration(view: View) -> Cards:
    best = max(view.options[1:], key=lambda cards: (surplus(view, suit_named(cards)), -len(cards)))
    return best if surplus(view, suit_named(best)) >= surplus_needed(view) else ()


def surplus_needed(view: View) -> float:
    """The more cards are still to come, the more it pays to wait and see."""
    to_come = 1 - len(view.hand) / 25
    if view.standing is None:
        if view.starter is None:
            return weights.declare_to_start
        return weights.declare + weights.declare_early * to_come
    declarer, _ = view.standing
    if declarer == view.seat:
        return weights.strengthen
    margin = weights.override_partner if declarer == view.partner else weights.override
    return surplus(view, view.trump.suit) + margin + weights.override_early * to_come


def suit_named(declaration: Cards) -> str | None:
    return None if declaration[0] in JOKERS else declaration[0][1]


def surplus(view: View, suit: str | None) -> float:
    """How many more trumps than a fair share this suit, or no trumps, would give us."""
    if suit is None:
        return weights.no_trumps
    plain = [card for card in view.hand if card[0] != view.trump.rank and card not in JOKERS]
    suited = [card for card in plain if card[1] == suit]
    pairs = len(suited) - len(set(suited))
    return len(suited) - len(plain) / 4 + weights.declare_pairs * pairs
