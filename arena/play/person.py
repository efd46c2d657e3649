"""A person at the keyboard, as a player."""

import sys
from collections.abc import Callable

from rich.text import Text

from arena.play.adviser import Adviser
from arena.play.entry import NotUnderstood, read_cards
from arena.play.turn import Turn
from arena.protocol.faults import Fault
from arena.protocol.replies import Reply
from arena.report.terminal.cards import cards_text, with_symbols
from arena.report.terminal.narrator import Narrator
from arena.report.terminal.screen import Screen
from arena.text import printable
from arena.tractor import IllegalMove
from arena.tractor.cards import Cards
from arena.tractor.drawing import ALL_DRAWN
from arena.tractor.limits import LONGEST_NOTE
from arena.tractor.replay import Position
from arena.tractor.requests import Request, StartRequest
from arena.tractor.timing import Clock

_HELP = """\
  10h  th  ♥10  rj   a card: a rank and a suit (c d h s), or a joker (rj, bj)
  5h 5h   aakks      several cards
  3 4     1-8        cards by the numbers under them
  o2                 an option; `options` lists them all
  Enter              pass until something changes, or play the only legal cards
  next               pass for one card only, while drawing
  hint               what your partner's program would do in your place
  hand               show your hand again
  quit               leave the table"""


class Quit(Exception):
    """The person has left the table."""


class Person:
    """Has no clock. `check` is the referee's test of a move, so that an illegal one can be asked again."""

    spent = 0.0

    def __init__(
        self, screen: Screen, narrator: Narrator, adviser: Adviser, check: Callable[[Cards], None]
    ) -> None:
        self._screen = screen
        self._narrator = narrator
        self._adviser = adviser
        self._check = check
        self._position = Position()
        self._passed_on: object = None

    async def start(self, request_within: Callable[[float], StartRequest], clock: Clock) -> Reply:
        return await self.answer(request_within(clock.start), clock.start)

    async def answer(self, request: Request, allowed: float) -> Reply:
        self._adviser.overhear(request)
        for event in request["events"]:
            self._screen.show(self._narrator.tell(self._position, event))
            self._position.advance(event)
        cards: Cards = ()
        if request["type"] in ("declare", "bury", "play") and not self._has_passed_on(request):
            cards = await self._decide(Turn(request, self._position.trump, self._screen.width))
        return Reply(id=request["id"], cards=list(cards))

    def leave(self, *, in_good_order: bool) -> bytes:
        return b""

    def _has_passed_on(self, request: Request) -> bool:
        """The referee offers a declaration after every card. A person is asked when there is news."""
        if request["type"] != "declare":
            return False
        earlier, self._passed_on = self._passed_on, (request["options"], request["drawn"] == ALL_DRAWN)
        return earlier == self._passed_on and not request["events"]

    async def _decide(self, turn: Turn) -> Cards:
        self._screen.show(turn.lines())
        while True:
            try:
                cards = await self._obey(_read_line(f"{turn.question()} > "), turn)
                if cards is not None:
                    self._check(cards)
                    return cards
            except NotUnderstood as problem:
                self._warn(str(problem))
            except IllegalMove as refusal:
                self._warn(f"Not allowed: {_for_a_person(refusal)}.")

    async def _obey(self, typed: str, turn: Turn) -> Cards | None:
        """The cards that were chosen, or None after a command."""
        match typed.strip().lower():
            case "" if turn.default is not None:
                return turn.default
            case "pass" if turn.declaring:
                return ()
            case "next" if turn.declaring:
                self._passed_on = None
                return ()
            case "pass" | "next":
                raise NotUnderstood("You can pass only while the cards are drawn.")
            case "quit" | "exit":
                raise Quit
            case "help" | "?":
                self._screen.show([Text(_HELP)])
            case "hand":
                self._screen.show(turn.lines())
            case "options":
                self._screen.show(turn.option_lines(len(turn.options)))
            case "hint":
                await self._hint(turn)
            case _:
                return read_cards(typed, turn.hand, turn.options)
        return None

    async def _hint(self, turn: Turn) -> None:
        try:
            reply = await self._adviser.advise()
            self._check(tuple(reply.cards))
        except Fault as fault:
            self._warn(f"No hint: your partner's program failed ({fault}).")
        except IllegalMove as refusal:
            self._warn(f"No hint: your partner's program chose an illegal move ({_for_a_person(refusal)}).")
        else:
            move = cards_text(reply.cards, self._position.trump) if reply.cards else "pass"
            labels = [
                f"  o{n}" for n, cards in enumerate(turn.options, 1) if sorted(cards) == sorted(reply.cards)
            ]
            note = f"  “{printable(reply.note[:LONGEST_NOTE])}”" if reply.note else ""
            self._screen.show([Text.assemble("Hint: ", move, ("".join(labels), "green"), (note, "italic"))])

    def _warn(self, words: str) -> None:
        self._screen.show([Text(words, "yellow")])


def _read_line(prompt: str) -> str:
    # This blocks Trio, and may: the bots are all waiting, and Ctrl-C then needs no thread to be stopped.
    try:
        typed = input(prompt)
    except EOFError:
        print()
        raise Quit from None
    if not sys.stdin.isatty():
        print(printable(typed))
    return typed


def _for_a_person(refusal: IllegalMove) -> str:
    """The referee words its refusals for bots, which have no hand on show and pass with []."""
    return with_symbols(str(refusal).partition("; your hand is")[0].removesuffix(" with []"))
