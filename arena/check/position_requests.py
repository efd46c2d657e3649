"""The requests that lead up to a position, made by a real game that is told how the deal went."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from arena.analysis.coach import check_answer
from arena.check.position_files import Play, PositionFile
from arena.errors import ArenaError
from arena.judge.rule_files import rules_of
from arena.protocol.faults import Fault
from arena.sdk.memory import less
from arena.text import printable
from arena.toml_files import read_model
from arena.tractor import Game, IllegalMove, Rules
from arena.tractor.cards import DECK, HAND_SIZE, TALON_SIZE, Cards, spell, without
from arena.tractor.deal import Deal
from arena.tractor.drawing import ALL_DRAWN, cards_drawn
from arena.tractor.events import Event
from arena.tractor.game import events_of
from arena.tractor.limits import milliseconds
from arena.tractor.requests import DecisionRequest, StartRequest
from arena.tractor.scoring import throw_penalty
from arena.tractor.stacked import StackedGame
from arena.tractor.timing import Clock, start_request
from arena.tractor.view import Requests


class Position(NamedTuple):
    """The last of the `decisions` is the one to be judged."""

    path: Path
    file: PositionFile
    rules: Rules
    start: StartRequest
    decisions: list[DecisionRequest]


def read_position(path: Path, clock: Clock) -> Position:
    file = read_model(path, PositionFile)
    rules = rules_of(file.rules, file.rules.base)
    try:
        start, decisions = _Staging(file, rules, clock).requests()
        for move in (*file.wanted, *file.forbidden):
            check_answer(decisions[-1], move, rules)
    except Fault as fault:
        raise ArenaError(printable(f"{path}: a move that it names cannot be made: {fault.detail}")) from None
    except IllegalMove as refusal:
        raise ArenaError(printable(f"{path}: {refusal}")) from None
    return Position(path, file, rules, start, decisions)


class _Staging:
    """The file does not say what the other seats hold. At each trick they are given just what they play.

    Whatever does not fit raises `IllegalMove`.
    """

    def __init__(self, file: PositionFile, rules: Rules, clock: Clock) -> None:
        self._file, self._rules, self._clock = file, rules, clock
        last = file.declared[-1].seat if file.declared else 0
        self._starter = last if file.starter is None else file.starter
        self._sent: list[DecisionRequest] = []

    def requests(self) -> tuple[StartRequest, list[DecisionRequest]]:
        file = self._file
        # Only playing the tricks through tells which of their cards were the seat's.
        played = self._cards_played() if file.tricks else ()
        self._set_out(self._deck((*file.hand, *played, *file.buried)))
        start = start_request(self._requests, file.seat, file.seed, self._clock, self._clock.start)
        if not self._declare():
            self._play(self._bury())
        return start, self._sent

    def _cards_played(self) -> Cards:
        file = self._file
        self._set_out(self._filled([()] * 4, ()))
        self._declare()
        trump = self._game.trump
        assert trump is not None
        deal = Deal([()] * 4, trump, self._starter, self._rules)
        deal.buried = DECK[:TALON_SIZE]
        own: list[str] = []
        for number, trick in enumerate(file.tricks, 1):
            seats = _give_out(deal, trick, number, None)
            for seat, play in zip(seats, trick, strict=True):
                own += play.cards if seat == file.seat else ()
                _apply(deal, play, number, [])
        return tuple(own)

    def _deck(self, own: Cards) -> Cards:
        file = self._file
        takes_talon = file.seat == self._starter and file.drawn is None
        size = cards_drawn(file.seat, file.starter or 0, file.drawn or ALL_DRAWN) + TALON_SIZE * takes_talon
        if len(own) != size:
            others = len(own) - len(file.hand)
            raise IllegalMove(
                f"`hand` has {len(file.hand)} cards, and by now the seat must hold {size - others}"
            )
        plays = (play.cards for trick in file.tricks for play in trick)
        seen = Counter([*file.hand, *file.buried, *chain(*plays)])
        if extra := next((card for card, copies in seen.items() if copies > 2), None):
            raise IllegalMove(f"{extra} is there {seen[extra]} times, and two packs have it twice")
        in_order = less(file.order, less(file.order, own))
        ordered = (*in_order, *less(own, in_order))
        if takes_talon and not all(card in ordered[HAND_SIZE:] for card in file.turned):
            ordered = (*less(ordered, file.turned), *file.turned)
        if any(
            less(cards, ordered[: self._drawn_by(drawn)])
            for seat, cards, drawn in file.declared
            if seat == file.seat
        ):
            shown = self._shown(file.seat)
            if less(shown, own):
                raise IllegalMove(f"the seat declared {spell(shown)}, and never held that")
            ordered = (*shown, *less(ordered, shown))
        hands: list[Cards] = [()] * 4
        hands[file.seat] = ordered[:HAND_SIZE]
        return self._filled(hands, ordered[HAND_SIZE:])

    def _drawn_by(self, drawn: int) -> int:
        return cards_drawn(self._file.seat, self._file.starter or 0, drawn)

    def _shown(self, seat: int) -> Cards:
        shown: Cards = ()
        for declaration in self._file.declared:
            shown += less(declaration.cards, shown) if declaration.seat == seat else ()
        return shown

    def _filled(self, hands: Sequence[Cards], talon: Cards) -> Cards:
        """Cards that nobody is known to hold go anywhere: the other seats do only as they are told."""
        turned = self._file.turned
        piles = [
            *(hand or self._shown(seat) for seat, hand in enumerate(hands)),
            (*turned, *less(talon, turned)),
        ]
        try:
            rest = iter(without(DECK, list(chain(*piles))))
        except IllegalMove:
            raise IllegalMove(
                "`declared` or `turned` has a card of which the seat holds both copies"
            ) from None
        sizes = (*[HAND_SIZE] * 4, TALON_SIZE)
        if len(piles[-1]) > TALON_SIZE:
            raise IllegalMove(f"`turned` does not fit a talon of {TALON_SIZE} cards")
        return tuple(
            chain(
                *((*pile, *islice(rest, size - len(pile))) for pile, size in zip(piles, sizes, strict=True))
            )
        )

    def _set_out(self, deck: Cards) -> None:
        file = self._file
        levels = file.levels[0], file.levels[1]
        opening = None if file.starter is None else (levels[file.starter % 2], file.starter)
        if opening is None and levels != (2, 2):
            raise IllegalMove("only a game's first deal, at levels [2, 2], has no `starter`: give the seat")
        # If nobody declares in a first deal, the talon is turned only on the fourth deck.
        self._game: Game = StackedGame([deck] * 4, rules=self._rules, level_and_starter=opening)
        deal = events_of(self._game)[0]
        assert deal["type"] == "deal"
        self._game.levels = deal["levels"] = levels
        self._game.format = "deal" if opening and levels[0] == levels[1] else "game"
        self._requests, self._sent = Requests(self._game), []

    def _ask(self) -> None:
        if self._game.turn == self._file.seat:
            self._sent.append(self._requests.decision(milliseconds(self._clock.move + self._clock.bank)))

    def _declare(self) -> bool:
        """Returns whether the position is a chance to declare, which has then been reached."""
        file, game, due = self._file, self._game, list(self._file.declared)
        while game.phase == "declare":
            self._ask()
            chance = game.turn, game._drawing.drawn
            if not due and chance == (file.seat, file.drawn):
                return True
            is_due = due and chance == (due[0].seat, due[0].drawn)
            game.apply(due.pop(0).cards if is_due else ())
        if due:
            seat, cards, drawn = due[0]
            raise IllegalMove(
                f"seat {seat} cannot declare {spell(cards)} at {drawn}: it is not its draw, or too weak"
            )
        if file.drawn is not None:
            raise IllegalMove(f"the seat has no chance to declare with {file.drawn} cards `drawn`")
        exposed = next(event["exposed"] for event in events_of(game) if event["type"] == "trump")
        if tuple(exposed) != file.turned:
            raise IllegalMove("give `declared`, or in `turned` the talon's cards up to one of the trump rank")
        return False

    def _bury(self) -> Deal | None:
        """None if the position is the burial."""
        file, game = self._file, self._game
        self._ask()
        if game.turn == file.seat and not file.buried:
            if file.tricks:
                raise IllegalMove("the seat is the starter, so give the 8 cards that it `buried`")
            return None
        game.apply(file.buried if game.turn == file.seat else game.hand(game.turn)[:TALON_SIZE])
        return game._deal

    def _play(self, deal: Deal | None) -> None:
        file, game = self._file, self._game
        if deal is None:
            return
        for number, trick in enumerate(file.tricks, 1):
            _give_out(deal, trick, number, file.seat)
            for play in trick:
                self._ask()
                _apply(deal, play, number, events_of(game))
                game.turn = deal.turn
        if game.turn != file.seat or not file.hand:
            raise IllegalMove(f"after these `tricks` seat {game.turn} is on turn, and `seat` is {file.seat}")
        self._ask()


def _give_out(deal: Deal, trick: Sequence[Play], number: int, but: int | None) -> list[int]:
    """Returns the seats of the plays."""
    if deal.trick:
        raise IllegalMove(f"trick {number - 1} is not finished: it takes four plays, with | between them")
    seats = [(deal.turn + place) % 4 for place in range(len(trick))]
    for seat in {0, 1, 2, 3} - {but}:
        deal.hands[seat] = deal.trump.sort(trick[seats.index(seat)].cards) if seat in seats else ()
    return seats


def _apply(deal: Deal, play: Play, number: int, events: list[Event]) -> None:
    seat, at = deal.turn, len(events)
    try:
        deal.apply(play.cards, events)
        withdrawn = without(deal.trump.sort(play.thrown), play.cards) if play.thrown else ()
    except IllegalMove as refusal:
        raise IllegalMove(
            f"in trick {number}, seat {seat} cannot play {spell(play.cards)}: {refusal}"
        ) from None
    event = events[at]
    assert event["type"] == "play"
    if "withdrawn" in event:
        raise IllegalMove(
            f"in trick {number} the throw fails: write it as {spell(play.cards)} > {spell(event['cards'])}"
        )
    if withdrawn:
        penalty = throw_penalty(len(withdrawn), deal.rules) * (-1 if (seat - deal.starter) % 2 else 1)
        deal.points += penalty
        event.update({"withdrawn": withdrawn, "penalty": penalty})
