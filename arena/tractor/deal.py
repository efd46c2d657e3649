"""One deal from the burial to the last trick."""

from __future__ import annotations

from arena.tractor.cards import TALON_SIZE, Cards, IllegalMove, points, without
from arena.tractor.following import Duty
from arena.tractor.leads import Lead, single_lead
from arena.tractor.options import Options, burial_options, follow_options, lead_options
from arena.tractor.rules import Rules
from arena.tractor.scoring import talon_multiplier, throw_penalty
from arena.tractor.trump import Trump

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from arena.tractor.events import Event, PlayEvent


class Deal:
    """The starter holds the talon until `buried` is set. `bonus` is None until the last trick is over."""

    def __init__(self, hands: Iterable[Iterable[str]], trump: Trump, starter: int, rules: Rules) -> None:
        self.hands = [trump.sort(hand) for hand in hands]
        self.trump = trump
        self.starter = starter
        self.rules = rules
        self.turn = starter
        self.buried: Cards = ()
        self.points = 0
        self.bonus: int | None = None
        self.trick: tuple[tuple[int, Cards], ...] = ()
        # Set while a trick is open: what the seat on turn owes, and who is winning with what power.
        self._duty: Duty | None = None
        self._winner = starter
        self._power = 0

    def options(self) -> Options:
        if self._duty:
            return follow_options(self._duty, self._power)
        return (lead_options if self.buried else burial_options)(self.hands[self.turn], self.trump)

    def check(self, cards: Sequence[str]) -> tuple[Cards, Cards, Lead | None]:
        """Refuse an illegal move. Return the cards sorted, the rest of the hand, and the trick's lead."""
        if len(cards) == 1 and self.buried and (single := self._legal_single(cards[0])):
            return single
        rest = without(self.hands[self.turn], cards)
        cards = self.trump.sort(cards) if len(cards) > 1 else tuple(cards)
        if self._duty:
            self._duty.check(cards)
            return cards, rest, self._duty.lead
        if self.buried:
            return cards, rest, Lead(cards, self.trump, self.rules)
        if len(cards) != TALON_SIZE:
            raise IllegalMove(f"you must bury exactly {TALON_SIZE} cards, not {len(cards)}")
        return cards, rest, None

    def _legal_single(self, card: str) -> tuple[Cards, Cards, Lead] | None:
        """Most moves; the rest of `check` would agree, only more slowly."""
        hand, duty = self.hands[self.turn], self._duty
        if card not in ((duty and duty.held) or hand) or (duty and duty.lead.shape != "single"):
            return None
        place = hand.index(card)
        return (card,), hand[:place] + hand[place + 1 :], duty.lead if duty else single_lead(card, self.trump)

    def apply(self, cards: Sequence[str], events: list[Event]) -> None:
        cards, rest, lead = self.check(cards)
        seat = self.turn
        if lead is None:
            self.buried, self.hands[seat] = cards, rest
            events.append({"type": "bury", "seat": seat, "cards": cards})
            return
        event: PlayEvent = {"type": "play", "seat": seat, "cards": cards}
        events.append(event)
        if not self.trick and lead.shape == "throw":
            part = lead.failing_part(self.hands[:seat] + self.hands[seat + 1 :])
            if part:
                self._fail_throw(event, part)
                cards, rest, lead = part, without(self.hands[seat], part), Lead(part, self.trump, self.rules)
        self.hands[seat] = rest
        self.lay(cards, lead)
        if len(self.trick) == 4:
            self._close_trick(lead)
            events.append({"type": "trick", "winner": self.turn, "points": self.points})

    def lay(self, sorted_cards: Cards, lead: Lead) -> None:
        """Add cards that have left the hand on turn to the trick, and pass the turn on."""
        seat = self.turn
        if not self.trick:
            self._winner, self._power = seat, lead.own_power()
        elif (power := lead.power(sorted_cards)) > self._power:
            self._winner, self._power = seat, power
        self.trick += ((seat, sorted_cards),)
        self.turn = (seat + 1) % 4
        self._duty = Duty(self.hands[self.turn], lead) if len(self.trick) < 4 else None

    def _fail_throw(self, event: PlayEvent, part: Cards) -> None:
        withdrawn = without(event["cards"], part)
        penalty = throw_penalty(len(withdrawn), self.rules)
        change = -penalty if self._attacks(self.turn) else penalty
        self.points += change
        event.update({"cards": part, "withdrawn": withdrawn, "penalty": change})

    def _close_trick(self, lead: Lead) -> None:
        attackers_won = self._attacks(self._winner)
        if attackers_won:
            self.points += points([card for _, cards in self.trick for card in cards])
        self.turn, self.trick = self._winner, ()
        if not self.hands[self.turn]:
            self.bonus = points(self.buried) * talon_multiplier(lead, self.rules) if attackers_won else 0

    def _attacks(self, seat: int) -> bool:
        return (seat - self.starter) % 2 == 1
