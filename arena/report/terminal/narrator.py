"""Events in words, for a replay and for a person at the table alike."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from arena.referee.record import Forfeit
from arena.report.terminal.cards import cards_text, in_given_order, level_name, rank_name, trump_name
from arena.text import counted, printable
from arena.tractor import Trump, points, shape
from arena.tractor.events import DealEvent, Event, MoveEvent, PlayEvent, ScoreEvent, TrickEvent, TrumpEvent
from arena.tractor.replay import Position

_TEAM_STYLES = ("cyan", "magenta")
_WIDEST_HEADING = 80


class Narrator:
    """The names must be printable."""

    def __init__(self, seats: Sequence[str], teams: Sequence[str], width: int) -> None:
        self._seats = seats
        self._teams = teams
        self._width = width
        self._tag = ""

    def tell(self, position: Position, event: Event, request: int | None = None) -> Iterator[Text]:
        """`position` is the one just before the event, and `request` the id that a move answered."""
        self._tag = f"  #{request}" if request else ""
        match event["type"]:
            case "deal":
                yield from self._deal(position, event)
            case "declare":
                shown = cards_text(event["cards"], position.trump)
                yield self._move(event, "declares ", shown, (f"  at card {event['drawn']} of 100", "dim"))
            case "trump":
                yield from self._trumps(event)
            case "bury":
                worth = (f"  {points(event['cards'])} points", "dim")
                yield self._move(event, "buries ", cards_text(event["cards"], position.trump), worth)
            case "play":
                yield from self._play(position, event)
            case "trick":
                yield self._trick_won(position, event)
            case "score":
                yield from self._score(position, event)
            case "fault":
                words = f"reply replaced: {event['kind']}: {event['detail']}"
                yield Text.assemble(self.label(event["seat"]), (printable(words), "yellow"))

    def label(self, seat: int) -> Text:
        """The seat's name, as the first column of a line."""
        padding = max(map(cell_len, self._seats)) - cell_len(self._seats[seat])
        return Text.assemble("  ", self._seat(seat), " " * (padding + 2))

    def forfeit(self, forfeit: Forfeit) -> Text:
        cause = printable(f"{forfeit.kind}: {forfeit.detail}")
        return Text.assemble(("Forfeit", "bold red"), " by ", self._seat(forfeit.seat), f": {cause}")

    def result(self, winner: int | None, reason: str) -> Text:
        if winner is None:
            return Text("A draw: the levels are equal at the limit of deals.", "bold")
        how = {"forfeit": "the game, by forfeit", "limit": "the game, on levels at the limit of deals"}
        what = "the deal" if reason == "deal" else how.get(reason, "the game")
        return Text.assemble(f"Winners of {what}: ", self._team(winner), ".", style="bold")

    def _deal(self, position: Position, event: DealEvent) -> Iterator[Text]:
        if position.is_redeal(event):
            yield Text("Nobody declared, so the cards are dealt again.")
        yield Text()
        title = f"── Deal {event['number']}, playing {rank_name(event['rank'])}s "
        yield Text(title.ljust(min(self._width, _WIDEST_HEADING), "─"), "bold")
        yield self._levels_line(event["levels"])

    def _trumps(self, event: TrumpEvent) -> Iterator[Text]:
        trump = Trump(event["rank"], event["suit"])
        if event["exposed"]:
            turned = in_given_order(event["exposed"], trump)
            yield Text.assemble("Nobody declared, so the talon is turned: ", turned)
        trumps = (trump_name(trump), "bold")
        yield Text.assemble("Trumps: ", trumps, ". Starter: ", self._seat(event["starter"]), ".")

    def _play(self, position: Position, event: PlayEvent) -> Iterator[Text]:
        cards, kind = event["cards"], ""
        if not position.trick:
            kind = shape(cards, position.trump)
            yield Text()
            yield Text(f"Trick {len(position.tricks) + 1}", "bold")
        if "withdrawn" in event:
            attempt = cards_text([*cards, *event["withdrawn"]], position.trump)
            cost = f": {event['penalty']:+} points for the attackers" if event["penalty"] else ""
            yield Text.assemble(self.label(event["seat"]), attempt, (f"  the throw fails{cost}", "yellow"))
            kind = "led instead"
        remark = "" if kind in ("", "single", "pair") else f"  {kind}"
        yield self._move(event, cards_text(cards, position.trump), (remark, "dim"))

    def _trick_won(self, position: Position, event: TrickEvent) -> Text:
        worth = points(position.cards_in_trick())
        taken = f", with {worth} points" if worth else ""
        total = (f"  Attackers: {event['points']}", "dim")
        return Text.assemble("  → won by ", self._seat(event["winner"]), f"{taken}.", total)

    def _score(self, position: Position, event: ScoreEvent) -> Iterator[Text]:
        buried, bonus = points(event["talon"]), event["bonus"]
        worth = f"{buried} points" + (f" × {bonus // buried} = {bonus} for the attackers" if bonus else "")
        winners, gain = event["starter"] % 2, sum(event["levels"]) - sum(position.levels)
        outcome = "The declarers stay" if winners == position.starter % 2 else "The attackers take over"
        rise = f" and go up {counted(gain, 'level')}" if gain else ", and nobody goes up"
        yield Text()
        yield Text.assemble("Buried: ", cards_text(event["talon"], position.trump), (f"  {worth}", "dim"))
        yield Text(f"The attackers have {event['points']} points. {outcome}{rise}.", "bold")
        yield self._levels_line(event["levels"])

    def _levels_line(self, levels: Sequence[int]) -> Text:
        first, second = (Text.assemble(self._team(team), f": {level_name(levels[team])}") for team in (0, 1))
        return Text.assemble("Levels   ", first, "   ", second)

    def _move(self, event: MoveEvent, *words: str | Text | tuple[str, str]) -> Text:
        note = f"  “{printable(event['note'])}”" if "note" in event else ""
        return Text.assemble(self.label(event["seat"]), *words, (self._tag, "dim"), (note, "italic"))

    def _seat(self, seat: int) -> Text:
        return Text(self._seats[seat], _TEAM_STYLES[seat % 2])

    def _team(self, team: int) -> Text:
        return Text(self._teams[team], _TEAM_STYLES[team])
