"""What an analysis adds up to."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.analysis.costs import DealCosts, Measured
from arena.analysis.decisions import KINDS, ROLES, Decision, Deck
from arena.ratings.means import Estimate, ratio_interval
from arena.results.reader import StoredGame
from arena.results.reviews import Review

# A guess at the standard deviation of a deal's cost, for the floor under the variance of a few deals.
_USUAL_SPREAD = 15.0


class Mark(NamedTuple):
    """A decision that cost, or gained, beyond doubt. `seed` is the one that the seat's `start` had."""

    game: int
    seed: int
    deck: Deck
    decision: Decision
    cost: Measured

    def review(self, coach: str) -> Review:
        one = self.decision
        place = (self.game, one.seat, one.request["id"], self.deck.deal["number"], one.event)
        return Review(*place, one.kind, coach, one.played, one.advised, round(self.cost.mean, 1))


class Share(NamedTuple):
    """Its cost is over all the deals, so that shares add up to the whole."""

    decisions: int
    differ: int
    cost: Estimate


class _Deal(NamedTuple):
    cards: tuple[int, int]
    role: str
    decisions: dict[str, tuple[int, int]]
    costs: dict[str, float]


@dataclass
class Findings:
    """With `is_diff`, the coach is another version of the bot, and gains are marked too."""

    bot: str
    coach: str
    is_diff: bool
    marks: list[Mark] = field(default_factory=list)
    worst: list[Mark] = field(default_factory=list)
    best: list[Mark] = field(default_factory=list)
    coach_faults: list[str] = field(default_factory=list)
    forfeits: int = 0
    _deals: list[_Deal] = field(default_factory=list)

    @property
    def deals(self) -> int:
        return len(self._deals)

    def add(
        self, game: StoredGame, seeds: Sequence[int], team: int, decks: list[Deck], costs: DealCosts
    ) -> None:
        starter = next(event["starter"] for event in decks[-1].events if event["type"] == "trump")
        decisions = [one for deck in decks for one in deck.decisions]
        differing = {kind: [one.differs for one in decisions if one.kind == kind] for kind in KINDS}
        counts = {kind: (len(flags), sum(flags)) for kind, flags in differing.items()}
        cards = game.pair, decks[0].deal["number"]
        self._deals.append(_Deal(cards, ROLES[starter % 2 != team], counts, costs.by_kind))
        for (place, at), cost in costs.marks.items():
            decision = decks[place].decisions[at]
            self.marks.append(Mark(game.number, seeds[decision.seat], decks[place], decision, cost))

    def share(self, kinds: Collection[str] = KINDS, roles: Collection[str] = ROLES) -> Share:
        """The two deals that a pair plays on the same cards are one observation."""
        decisions = differ = 0
        by_cards: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
        for deal in sorted(self._deals, key=lambda deal: deal[:2]):
            counted = kinds if deal.role in roles else ()
            decisions += sum(deal.decisions[kind][0] for kind in counted)
            differ += sum(deal.decisions[kind][1] for kind in counted)
            by_cards[deal.cards].append(sum(deal.costs[kind] for kind in counted))
        sums = [(sum(costs), len(costs)) for costs in by_cards.values()]
        moments = (sum(x**a * n**b for x, n in sums) for a, b in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2)))
        return Share(
            decisions, differ, ratio_interval(len(sums), *moments, spread=_USUAL_SPREAD if differ else 0)
        )
