"""A lead: its shape, its parts, whether a throw stands, and what can beat it."""

from __future__ import annotations

from arena.tractor.cards import Cards, IllegalMove, doubled, pairs_in, spell
from arena.tractor.rules import CLASSIC, Rules
from arena.tractor.tractors import carve, runs, splits
from arena.tractor.trump import SUIT_NAMES, TRUMPS, Trump

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

CANNOT_WIN = -1
_RUFF = 100


def shape_of(sorted_cards: Cards, trump: Trump) -> str:
    if len(sorted_cards) == 1:
        return "single"
    if trump.suit_of(sorted_cards[0]) != trump.suit_of(sorted_cards[-1]):
        return "mixed_suits"
    pairs = pairs_in(sorted_cards)
    if 2 * len(pairs) != len(sorted_cards):
        return "throw"
    if len(pairs) == 1:
        return "pair"
    return "tractor" if any(runs(pairs, len(pairs), trump)) else "throw"


class Lead:
    """The cards that open a trick, read once for all who follow."""

    __slots__ = ("cards", "pairs", "shape", "splits", "suit", "tractors", "tractors_to_follow", "trump")

    def __init__(self, sorted_cards: Cards, trump: Trump, rules: Rules) -> None:
        if not sorted_cards:
            raise IllegalMove("you are on lead, so you must play at least one card")
        self.cards = sorted_cards
        self.trump = trump
        self.suit = trump.suit_of(sorted_cards[0])
        self.shape = shape_of(sorted_cards, trump)
        self.pairs = 0
        # The ways to read its pairs as parts, the lengths of the tractors that a winner must match, and
        # for each reading the lengths that followers must match as far as they can.
        self.splits: Sequence[tuple[Cards, ...]] = ((),)
        self.tractors: tuple[int, ...] = ()
        self.tractors_to_follow: Sequence[tuple[int, ...]] = ()
        if self.shape == "mixed_suits":
            names = " and ".join(dict.fromkeys(SUIT_NAMES[trump.suit_of(card)] for card in sorted_cards))
            raise IllegalMove(f"a lead must be of one suit, but {spell(sorted_cards)} mixes {names}")
        if self.shape != "single":
            self._read_pairs(rules)

    def _read_pairs(self, rules: Rules) -> None:
        pairs = pairs_in(self.cards)
        self.pairs = len(pairs)
        if self.shape == "tractor":
            self.tractors = (self.pairs,)
            self.tractors_to_follow = [self.tractors] if rules.follow_tractor else ()
        elif self.shape == "throw" and rules.throw_tractors:
            self.splits = splits(pairs, self.trump)
            readings = {
                tuple(sorted((len(run) for run in split if len(run) > 1), reverse=True))
                for split in self.splits
            }
            self.tractors = max(readings)
            self.tractors_to_follow = sorted(readings) if self.tractors else ()
        else:
            self.splits = [tuple([(card,) for card in pairs])]

    def longest_part(self) -> int:
        """In cards."""
        return 2 * self.tractors[0] if self.tractors else 2 if self.pairs else 1

    def failing_part(self, other_hands: Iterable[Sequence[str]]) -> Cards | None:
        """The part of a throw that must be led instead, or None if the lead stands."""
        if self.shape != "throw":
            return None
        trump = self.trump
        holdings = [trump.sort(trump.in_suit(hand, self.suit)) for hand in other_hands]
        highest = max((trump.strength(held[-1]) for held in holdings if held), default=CANNOT_WIN)
        for card in self.cards:
            if self.cards.count(card) == 1 and trump.strength(card) < highest:
                return (card,)

        def beatable(run: Cards) -> bool:
            rivals = (rival for held in holdings for rival in runs(pairs_in(held), len(run), trump))
            return any(trump.strength(rival[0]) > trump.strength(run[0]) for rival in rivals)

        failing = [list(filter(beatable, split)) for split in self.splits]
        if not all(failing):
            return None
        parts = (run for split in failing for run in split)
        return doubled(min(parts, key=lambda run: (len(run), trump.strength(run[0]), run)))

    def own_power(self) -> int:
        """What a follower's `power` must exceed."""
        return 0 if self.shape == "throw" else self.trump.strength(self.cards[-1])

    def power(self, sorted_cards: Cards) -> int:
        """How strong a follow is. The trick goes to the earliest play of the highest power."""
        trump = self.trump
        suit = trump.suit_of(sorted_cards[0])
        if suit == self.suit:
            if self.shape == "throw":
                return CANNOT_WIN
            bonus = 0
        elif suit == TRUMPS:
            bonus = _RUFF
        else:
            return CANNOT_WIN
        if trump.suit_of(sorted_cards[-1]) != suit:
            return CANNOT_WIN
        if not self.pairs:
            return bonus + trump.strength(sorted_cards[-1])
        return max((bonus + strength for strength, _ in self.matches(sorted_cards)), default=CANNOT_WIN)

    def matches(self, sorted_cards: Cards) -> Iterator[tuple[int, Cards]]:
        """The ways that cards of one suit answer the lead: the deciding strength, and the cards it takes."""
        trump = self.trump
        if not self.pairs:
            yield from ((trump.strength(card), (card,)) for card in sorted_cards)
            return
        pairs = pairs_in(sorted_cards)
        if len(pairs) < self.pairs:
            return
        longest, *shorter = self.tractors or (1,)
        for run in runs(pairs, longest, trump):
            rest = carve([card for card in pairs if card not in run], shorter, trump)
            if rest is not None:
                yield trump.strength(run[-1]), doubled(run + rest)


_SINGLES: dict[tuple[str, Trump], Lead] = {}


def single_lead(card: str, trump: Trump) -> Lead:
    """Made once, since no house rule bears on a single."""
    lead = _SINGLES.get((card, trump))
    if lead is None:
        lead = _SINGLES[card, trump] = Lead((card,), trump, CLASSIC)
    return lead
