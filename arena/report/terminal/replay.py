"""A stored game, trick by trick."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from arena.errors import ArenaError
from arena.report.faults import reproduce_command
from arena.report.games import team_labels
from arena.report.leaderboard import describe_rules
from arena.report.terminal.cards import cards_text, hand_lines
from arena.report.terminal.narrator import Narrator
from arena.results.reader import StoredGame
from arena.results.settings import Settings
from arena.text import counted, printable, shorten
from arena.tractor.cards import Cards, without
from arena.tractor.record import Event
from arena.tractor.view import seen_by

_LONGEST_NAME = 24


class Replay:
    """With a `viewer`, it shows only what that seat knew."""

    def __init__(
        self, file: Path, game: StoredGame, settings: Settings, viewer: int | None, width: int
    ) -> None:
        self._file = file
        self._game = game
        self._settings = settings
        self._rules = settings.conditions.rules
        self._viewer = viewer
        self._width = width
        names = [shorten(printable(name), _LONGEST_NAME) for name in game.seats]
        self._teams = team_labels(names)
        self._narrator = Narrator([f"{seat} {name}" for seat, name in enumerate(names)], self._teams, width)

    def lines(self, events: Sequence[Event], only_deal: int | None) -> Iterator[Text]:
        deals = _split(events)
        last = deals[-1][0]["number"]
        if only_deal and only_deal > last:
            raise ArenaError(
                f"game {self._game.number} has {counted(last, 'deal')}: choose --deal up to {last}"
            )
        first, second = self._teams
        yield Text(f"Game {self._game.number}: {first} (seats 0, 2) against {second} (seats 1, 3)", "bold")
        yield Text(f"Under the {printable(describe_rules(self._rules))}.")
        if self._viewer is not None:
            yield Text(f"Only what seat {self._viewer} knew is shown.")
        for deal in deals:
            if only_deal in (None, deal[0]["number"]):
                yield from self._deal(deal, thrown_in=deal is not deals[-1] and deal[-1]["type"] != "score")
        if only_deal in (None, last):
            yield from self._ending()

    def _deal(self, events: Sequence[Event], *, thrown_in: bool) -> Iterator[Text]:
        narrator, dealt = self._narrator, events[0]
        hands = {seat: tuple(hand) for seat, hand in enumerate(dealt["hands"]) if self._knows(seat)}
        for event in self._visible(events):
            kind, seat = event["type"], event.get("seat", -1)
            yield from narrator.tell(event)
            if kind == "trump":
                yield from self._hands(hands)
                if (starter := event["starter"]) in hands:
                    hands[starter] += tuple(dealt["talon"])
                    talon = cards_text(dealt["talon"], narrator.trump)
                    yield Text.assemble(narrator.label(starter), "takes  ", talon)
            elif kind in ("bury", "play") and seat in hands:
                hands[seat] = without(hands[seat], event["cards"])
            elif kind == "trick" and self._viewer is not None and hands[self._viewer]:
                yield from hand_lines(
                    Text("  In hand: ", "dim"), hands[self._viewer], narrator.trump, self._width
                )
            elif kind == "fault":
                yield self._reproduce(seat)
        # A seat has not seen all of its cards if the game was forfeited during the drawing.
        if thrown_in or (self._viewer is None and not any(event["type"] == "trump" for event in events)):
            yield from self._hands(hands)

    def _visible(self, events: Sequence[Event]) -> Sequence[Event]:
        if self._viewer is None:
            return events
        return [
            {key: value for key, value in event.items() if key != "note" or event["seat"] == self._viewer}
            for event in seen_by(self._viewer, events)
        ]

    def _hands(self, hands: dict[int, Cards]) -> Iterator[Text]:
        for seat, hand in hands.items():
            label = Text.assemble(self._narrator.label(seat), "holds  ")
            yield from hand_lines(label, hand, self._narrator.trump, self._width)

    def _ending(self) -> Iterator[Text]:
        summary = self._game.summary
        yield Text()
        if summary.forfeit and self._knows(summary.forfeit.seat):
            yield self._narrator.forfeit(summary.forfeit)
            yield self._reproduce(summary.forfeit.seat)
        yield self._narrator.result(summary.winner, summary.reason)

    def _reproduce(self, seat: int) -> Text:
        command = reproduce_command(
            self._file, self._settings, self._game.number, seat, self._game.bots[seat]
        )
        return Text(f"    {printable(command)}", "dim", no_wrap=True)

    def _knows(self, seat: int) -> bool:
        return self._viewer in (None, seat)


def _split(events: Sequence[Event]) -> list[list[Event]]:
    """One list for each deal, and for each redeal."""
    deals: list[list[Event]] = []
    for event in events:
        if event["type"] == "deal":
            deals.append([])
        deals[-1].append(event)
    return deals
