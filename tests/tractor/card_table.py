"""Setting up positions in tests."""

from collections import Counter

from arena.tractor import CLASSIC, DECK, Game, Trump
from arena.tractor.stacked import StackedGame

CLUBS_7 = Trump("7", "C")
NO_TRUMPS = Trump(None, None)


def cards(text):
    return tuple(text.split())


def stacked_deck(*firsts, rank="2", talon=None):
    """A deck in which each seat draws the given cards first ("." is any plain card) and nothing else to show.

    Four seats cannot avoid all twelve such cards, but they can hold single jokers.
    """
    hands = [list(cards(text)) for text in firsts] + [[] for _ in range(4 - len(firsts))]
    bottom = list(cards(talon or ""))
    left = Counter(DECK) - Counter(bottom + [card for hand in hands for card in hand])
    for hand in hands:
        hand += "." * (25 - len(hand))
    for card in sorted(left.elements(), key=lambda card: card[1] == "J"):
        if card[0] == rank and len(bottom) < 8:
            bottom.append(card)
        elif card[0] == rank or card[1] == "J":
            hand = max((hand for hand in hands if card not in hand), key=lambda hand: hand.count("."))
            hand[24 - hand[::-1].index(".")] = card
        else:
            continue
        left[card] -= 1
    plain = left.elements()
    deck = [card for hand in hands for card in hand] + bottom + ["."] * (8 - len(bottom))
    return tuple(next(plain) if card == "." else card for card in deck)


def drawing(*firsts, rules=CLASSIC, starter=None, talon=None):
    """A game at its first question: a first deal or, given a starter, a later one."""
    opening = None if starter is None else (2, starter)
    return StackedGame([stacked_deck(*firsts, talon=talon)], rules=rules, level_and_starter=opening)


def pass_all(game):
    """Pass until the drawing ends, and return who was asked when."""
    asked = []
    while game.phase == "declare":
        asked.append((game.turn, game._drawing.drawn))
        game.apply([])
    return asked


def ending(*hands, buried="2D 2D 3D 3D 4D 4D 6D 6D", starter=0, leader=0, levels=(7, 7), **position):
    return Game.from_position(
        hands=list(map(cards, hands)),
        buried=cards(buried),
        trump=CLUBS_7,
        starter=starter,
        leader=leader,
        levels=levels,
        **position,
    )


def play(game, *moves):
    for move in moves:
        game.apply(cards(move))
    return game


def random_move(game, rng):
    hand = game.hand(game.turn)
    if game.phase == "declare" and rng.random() < 0.93:
        return ()
    if game.phase == "bury":
        return rng.sample(hand, 8)
    if game.phase == "play" and not game.trick and rng.random() < 0.4:
        suit = game.trump.in_suit(hand, game.trump.suit_of(rng.choice(hand)))
        size = rng.randint(1, len(suit))
        return suit[-size:] if rng.random() < 0.5 else rng.sample(suit, size)
    return rng.choice(game.options())


def last(game, kind):
    return next(event for event in reversed(game.events) if event["type"] == kind)
