"""How a trick is likely to end, judged by what the seats after ours may hold."""

from itertools import pairwise

from cards import STRENGTHS, TRUMPS, Cards, pairs_in
from odds import Odds
from weights import weights

from arena.tractor import points


class Outlook:
    """For one kind of lead. A play's height is its strength, or that plus `STRENGTHS` if it is a ruff."""

    def __init__(self, odds: Odds, lead: Cards) -> None:
        view = odds.view
        self._odds = odds
        self._trump = view.trump
        self._suit = view.trump.suit_of(lead[0])
        self._size = len(lead)
        self._pairs = len(pairs_in(lead))
        self._is_throw = view.shape(lead) == "throw"
        self._lead_worth = weights.lead * min(1, (len(view.hand) - len(lead)) / 4)
        self._opponents_under = [1.0] * 2 * STRENGTHS
        self._partner_tops: list[tuple[int, float]] = []
        self._gain = self._loss = 0.0
        for seat in odds.others[: 3 - len(view.trick)]:
            under, (given, forced) = self._stays_under(seat), self._points_from(seat)
            if seat == view.partner:
                steps = enumerate(pairwise(under), 1)
                self._partner_tops = [(top, high - low) for top, (low, high) in steps if high > low]
                self._gain, self._loss = self._gain + weights.partner_feeds * given, self._loss + forced
            else:
                self._opponents_under = [a * b for a, b in zip(self._opponents_under, under, strict=True)]
                self._gain, self._loss = self._gain + forced, self._loss + weights.opponent_feeds * given

    def value(self, best: Cards, ours: bool, stake: int) -> float:
        """The points that our side nets, if `best` is winning after our play and `stake` is on the table."""
        chance = self._chance(self._height(best), ours)
        stake_and_lead = stake + self._lead_worth
        return chance * (stake_and_lead + self._gain) - (1 - chance) * (stake_and_lead + self._loss)

    def _height(self, cards: Cards) -> int:
        cards = self._trump.sort(cards)
        top = (pairs_in(cards) if self._pairs else cards)[-1]
        return self._trump.strength(top) + STRENGTHS * (self._trump.suit_of(top) != self._suit)

    def _chance(self, height: int, ours: bool) -> float:
        opponents = self._opponents_under
        holds = opponents[height] if ours else 0.0
        rescue = sum(
            [chance * (opponents[top] - holds) for top, chance in self._partner_tops if top > height]
        )
        return holds + rescue * (weights.rescue if self._odds.view.trick else weights.rescue_of_lead)

    def _stays_under(self, seat: int) -> list[float]:
        """By height: the chance that this seat does not play higher."""
        odds, suit = self._odds, self._suit
        in_suit = [1.0] * STRENGTHS if self._is_throw else odds.lacks(seat, suit, self._pairs)[1:]
        if suit == TRUMPS:
            return [1 - weights.trump_zeal * (1 - under) for under in in_suit] + [1.0] * STRENGTHS
        ruffs = odds.void(seat, suit)
        trumps = odds.lacks(seat, TRUMPS, min(1, self._pairs) if self._is_throw else self._pairs)
        if self._is_throw:
            ruffs *= min(1, odds.length(seat, TRUMPS) / (self._size + 1)) ** 2
            ruffs *= (1 - trumps[0]) ** max(0, self._pairs - 1)
        any_ruff = ruffs * (1 - trumps[0])
        return [max(0, under - any_ruff) for under in in_suit] + [1 - ruffs * (1 - t) for t in trumps[1:]]

    def _points_from(self, seat: int) -> tuple[float, float]:
        """What the seat can add to a trick that its side wins, and what it cannot keep out of a lost one."""
        odds, suit = self._odds, self._suit
        length = odds.length(seat, suit)
        held = odds.share(seat, suit) * points(odds.hidden[suit])
        discards = max(odds.void(seat, suit) * self._size, self._size - length)
        given = held * self._size / (self._size + held / 12) + weights.discard_points * discards
        forced = held * min(1, self._size / (length + 0.5)) ** 2
        return given, weights.forced * forced
