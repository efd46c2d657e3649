"""Events in words, for a replay and for a person at the table alike."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from arena.referee.record import Forfeit
from arena.report.terminal.cards import cards_text, in_given_order, level_name, rank_name, trump_name
from arena.text import counted, printable
from arena.tractor import Trump, points, shape
from arena.tractor.record import Event

_TEAM_STYLES = ("cyan", "magenta")
_WIDEST_HEADING = 80


class Narrator:
    """Takes a game's events in order, from the start of any deal. The names must be printable."""

    def __init__(self, seats: Sequence[str], teams: Sequence[str], width: int) -> None:
        self._seats = seats
        self._teams = teams
        self._width = width
        self._levels = (0, 0)
        self._starter = 0
        self._number = 0
        self._tricks = 0
        self._trick: list[str] = []
        self.trump = Trump(None, None)

    def tell(self, event: Event) -> Iterator[Text]:
        match event["type"]:
            case "deal":
                yield from self._deal(event)
            case "declare":
                shown = cards_text(event["cards"], self.trump)
                yield self._move(event, "declares ", shown, (f"  at card {event['drawn']} of 100", "dim"))
            case "trump":
                yield from self._trumps(event)
            case "bury":
                worth = (f"  {points(event['cards'])} points", "dim")
                yield self._move(event, "buries ", cards_text(event["cards"], self.trump), worth)
            case "play":
                yield from self._play(event)
            case "trick":
                yield self._trick_won(event)
            case "score":
                yield from self._score(event)
            case "fault":
                words = f"reply replaced: {event['kind']}: {event['detail']}"
                yield self._move(event, (printable(words), "yellow"))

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

    def _deal(self, event: Event) -> Iterator[Text]:
        again = event["number"] == self._number
        self._number, self._levels, self._tricks = event["number"], event["levels"], 0
        self.trump = Trump(event["rank"], None)
        if again:
            yield Text("Nobody declared, so the cards are dealt again.")
        yield Text()
        title = f"── Deal {self._number}, playing {rank_name(event['rank'])}s "
        yield Text(title.ljust(min(self._width, _WIDEST_HEADING), "─"), "bold")
        yield self._levels_line(self._levels)

    def _trumps(self, event: Event) -> Iterator[Text]:
        self.trump, self._starter = Trump(event["rank"], event["suit"]), event["starter"]
        if event["exposed"]:
            turned = in_given_order(event["exposed"], self.trump)
            yield Text.assemble("Nobody declared, so the talon is turned: ", turned)
        trumps = (trump_name(self.trump), "bold")
        yield Text.assemble("Trumps: ", trumps, ". Starter: ", self._seat(self._starter), ".")

    def _play(self, event: Event) -> Iterator[Text]:
        cards, kind = event["cards"], ""
        if not self._trick:
            self._tricks += 1
            kind = shape(cards, self.trump)
            yield Text()
            yield Text(f"Trick {self._tricks}", "bold")
        self._trick += cards
        if "withdrawn" in event:
            attempt = cards_text([*cards, *event["withdrawn"]], self.trump)
            cost = f": {event['penalty']:+} points for the attackers" if event["penalty"] else ""
            yield Text.assemble(self.label(event["seat"]), attempt, (f"  the throw fails{cost}", "yellow"))
            kind = "led instead"
        remark = "" if kind in ("", "single", "pair") else f"  {kind}"
        yield self._move(event, cards_text(cards, self.trump), (remark, "dim"))

    def _trick_won(self, event: Event) -> Text:
        worth, self._trick = points(self._trick), []
        taken = f", with {worth} points" if worth else ""
        total = (f"  Attackers: {event['points']}", "dim")
        return Text.assemble("  → won by ", self._seat(event["winner"]), f"{taken}.", total)

    def _score(self, event: Event) -> Iterator[Text]:
        buried, bonus = points(event["talon"]), event["bonus"]
        worth = f"{buried} points" + (f" × {bonus // buried} = {bonus} for the attackers" if bonus else "")
        winners, gain = event["starter"] % 2, sum(event["levels"]) - sum(self._levels)
        outcome = "The declarers stay" if winners == self._starter % 2 else "The attackers take over"
        rise = f" and go up {counted(gain, 'level')}" if gain else ", and nobody goes up"
        yield Text()
        yield Text.assemble("Buried: ", cards_text(event["talon"], self.trump), (f"  {worth}", "dim"))
        yield Text(f"The attackers have {event['points']} points. {outcome}{rise}.", "bold")
        yield self._levels_line(event["levels"])

    def _levels_line(self, levels: Sequence[int]) -> Text:
        first, second = (Text.assemble(self._team(team), f": {level_name(levels[team])}") for team in (0, 1))
        return Text.assemble("Levels   ", first, "   ", second)

    def _move(self, event: Event, *words: str | Text | tuple[str, str]) -> Text:
        note = f"  “{printable(event['note'])}”" if "note" in event else ""
        return Text.assemble(self.label(event["seat"]), *words, (note, "italic"))

    def _seat(self, seat: int) -> Text:
        return Text(self._seats[seat], _TEAM_STYLES[seat % 2])

    def _team(self, team: int) -> Text:
        return Text(self._teams[team], _TEAM_STYLES[team])
