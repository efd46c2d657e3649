"""What a hand owes a lead. The judge of a follow and the list of options both read it from here."""

from __future__ import annotations

from arena.text import counted
from arena.tractor.cards import Cards, IllegalMove, doubled, pairs_in, spell
from arena.tractor.leads import Lead
from arena.tractor.tractors import carve, longest_available
from arena.tractor.trump import SUIT_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Duty:
    """A follow has as many cards as the lead, as many as it can from `held`, among them `pairs` pairs, and
    among those the tractors of any one entry in `tractors`."""

    __slots__ = ("hand", "held", "lead", "pairs", "tractors")

    def __init__(self, sorted_hand: Cards, lead: Lead) -> None:
        self.hand = sorted_hand
        self.lead = lead
        self.held = lead.trump.in_suit(sorted_hand, lead.suit)
        self.pairs = 0
        self.tractors: Sequence[tuple[int, ...]] = ()
        if lead.pairs:
            held_pairs = pairs_in(self.held)
            self.pairs = min(lead.pairs, len(held_pairs))
            owed = [longest_available(held_pairs, wanted, lead.trump) for wanted in lead.tractors_to_follow]
            self.tractors = owed if all(owed) else ()

    def has_tractors(self, pairs: Sequence[str]) -> bool:
        return not self.tractors or any(carve(pairs, lengths, self.lead.trump) for lengths in self.tractors)

    def check(self, sorted_cards: Cards) -> None:
        """Refuse cards of the hand that do not meet the duty."""
        lead = self.lead
        size = len(lead.cards)
        if len(sorted_cards) != size:
            raise self._refusal(f", so you must play {counted(size, 'card')}, not {len(sorted_cards)}")
        followed = lead.trump.in_suit(sorted_cards, lead.suit)
        if len(followed) < size and len(followed) < len(self.held):
            raise self._must_play(self.held, len(self.held), size, "of them")
        if not self.pairs:
            return
        played_pairs = pairs_in(followed)
        if len(played_pairs) < self.pairs:
            held_pairs = pairs_in(self.held)
            raise self._must_play(doubled(held_pairs), len(held_pairs), self.pairs, "of these pairs")
        if not self.has_tractors(played_pairs):
            lengths = self.tractors[0]
            example = doubled(carve(pairs_in(self.held), lengths, lead.trump) or ())
            owed = " and ".join(f"a tractor of {length} pairs" for length in lengths)
            raise self._refusal(f" and you hold {spell(example)}, so you must play {owed}")

    def _must_play(self, cards: Cards, available: int, owed: int, of_what: str) -> IllegalMove:
        amount = "it" if available == 1 else f"{'all' if owed >= available else owed} {of_what}"
        return self._refusal(f" and you hold {spell(cards)}, so you must play {amount}")

    def _refusal(self, consequence: str) -> IllegalMove:
        lead = self.lead
        suit = SUIT_NAMES[lead.suit]
        what = f"a single {suit[:-1]}" if lead.shape == "single" else f"a {lead.shape} of {suit}"
        if lead.shape == "throw" and lead.pairs:
            what += f" with {counted(lead.pairs, 'pair')}"
        return IllegalMove(f"{what} was led{consequence}")
