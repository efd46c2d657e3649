"""Each bot as a page shows it: its rating, its figures, its faults and its worst moves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from arena.processes.system import shell
from arena.report.notes import mixed_warning
from arena.report.page.publishing import Publisher
from arena.results.reader import Bot, Results, StoredGame
from arena.results.reviews import Review, read_reviews, reviewed_games
from arena.results.standings import Row, Standings
from arena.text import printable

FAULTS_IN_FULL = 20

_WORST_MOVES = 10


class Profiles:
    """`bots` are the ranked ones in order, then the others that played.

    A rated bot's figures cover the same games as its row of the leaderboard: those among rated bots.
    """

    def __init__(self, results: Results, games: Sequence[StoredGame], standings: Standings) -> None:
        self._standings = standings
        self._rows = {row.bot: row for row in standings.rows}
        self._figures: dict[Bot, Counter[str]] = defaultdict(Counter)
        self._faults: dict[Bot, list[tuple[StoredGame, int]]] = defaultdict(list)
        self._mistakes: dict[Bot, list[Review]] = defaultdict(list)
        self._reviews = {number: read_reviews(results, number) for number in reviewed_games(results)}
        for game in games:
            self._count(game)
        self.bots = list(dict.fromkeys([*self._rows, *(bot for game in games for bot in game.bots)]))

    def is_rated(self, bot: Bot) -> bool:
        return bot.label in self._standings.table.index

    def faults(self, bot: Bot) -> list[tuple[StoredGame, int]]:
        """Each game and seat in which it had one."""
        return self._faults[bot]

    def field_figures(self) -> Counter[str]:
        """Of all that are ranked."""
        total: Counter[str] = Counter()
        for bot in self._rows:
            total.update(self._figures[bot])
        return total

    def name_card(self, bot: Bot) -> dict[str, Any]:
        """The least that a list of games needs."""
        return {"id": bot.id, "name": printable(bot.label), "rated": self.is_rated(bot)}

    def profile(self, bot: Bot, publisher: Publisher) -> dict[str, Any]:
        row, is_shown = self._rows.get(bot), publisher.shows(bot.name)
        has_rating = self.is_rated(bot) and self._figures[bot]
        mistakes = sorted(self._mistakes[bot] if is_shown else (), key=lambda review: -review.cost)
        return {
            **self.name_card(bot),
            "entrant": printable(bot.name),
            "argument": printable(shell.quote(bot.label)),
            "mark": self._standings.marks.get(bot.label),
            "version": bot.version,
            "program": _program(bot, publisher) if is_shown else None,
            "rating": vars(self._standings.table.ratings[bot.label]) if has_rating else None,
            "row": row and _row(row),
            "figures": self._figures[bot],
            "faults": list(_faults(self._faults[bot], publisher)),
            "mistakes": [marked_move(review, publisher) for review in mistakes[:_WORST_MOVES]],
        }

    def game_entry(self, game: StoredGame, publisher: Publisher) -> dict[str, Any]:
        summary = game.summary
        entry = {
            "number": game.number,
            "pair": game.pair,
            "seats": [bot.id for bot in game.bots],
            "winner": summary.winner,
            "levels": summary.levels,
            "deals": summary.deals,
            "reason": summary.reason,
            "forfeit": summary.forfeit and {"seat": summary.forfeit.seat, "kind": summary.forfeit.kind},
            "faults": [seat.faults for seat in summary.seats],
            "throws": [seat.failed_throws for seat in summary.seats],
        }
        seats = [review.seat for review in self._mistakes_in(game)]
        if seats := [seat for seat in seats if publisher.shows(game.bots[seat].name)]:
            entry["mistakes"] = list(map(seats.count, range(4)))
        return entry

    def _mistakes_in(self, game: StoredGame) -> list[Review]:
        return [review for review in self._reviews.get(game.number, ()) if review.cost > 0]

    def _count(self, game: StoredGame) -> None:
        counts = all(map(self.is_rated, game.bots))
        for seat, bot in enumerate(game.bots):
            if counts or not self.is_rated(bot):
                figures = vars(game.summary.seats[seat])
                self._figures[bot].update({key: value or 0 for key, value in figures.items()})
            if seat in game.summary.first_fault:
                self._faults[bot].append((game, seat))
        for review in self._mistakes_in(game):
            self._mistakes[game.bots[review.seat]].append(review)


def marked_move(review: Review, publisher: Publisher) -> dict[str, Any]:
    """The coach may be another entrant's bot."""
    return review._asdict() | {"coach": printable(review.coach) if publisher.is_for_organiser else None}


def _program(bot: Bot, publisher: Publisher) -> dict[str, Any]:
    return {
        "path": publisher.path(Path(bot.path)),
        "entry": bot.entry and printable(bot.entry),
        "params": [printable(f"{key} = {value}") for key, value in bot.params.items()],
        "notes": list(map(publisher.text, [*bot.notes, *filter(None, [mixed_warning(bot)])])),
    }


def _row(row: Row) -> dict[str, Any]:
    """Not rounded, as the leaderboard's JSON is: rounding twice would differ from the printed table."""
    return {
        "rank": row.rank,
        **vars(row.rating),
        "bound": row.bound,
        "rank_low": row.rank_low,
        "rank_high": row.rank_high,
        "games": row.score.games,
        **vars(row.score),
        "levels": row.levels_per_deal._asdict(),
        "faults": row.faults,
        "ms_per_move": row.ms_per_move,
        "cpu_ms_per_move": row.cpu_ms_per_move,
    }


def _faults(places: Sequence[tuple[StoredGame, int]], publisher: Publisher) -> Iterable[dict[str, Any]]:
    for count, (game, seat) in enumerate(places):
        kind, detail = game.summary.first_fault[seat]
        fault: dict[str, Any] = {"game": game.number, "seat": seat, "kind": kind}
        if count < FAULTS_IN_FULL:
            fault["detail"] = publisher.private_text(game.bots[seat].name, detail)
            fault["reproduce"] = publisher.reproduce_command(game.number, seat, game.bots[seat])
        yield fault
