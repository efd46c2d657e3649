"""All that the page shows without a replay: the run, the standings, each bot's figures, the list of games."""

import shlex
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.report.match import Outcome
from arena.report.notes import legend_texts, mixed_warning, totals
from arena.report.page.publishing import Publisher
from arena.results.matches import latest_match
from arena.results.reader import Bot, Results, StoredGame
from arena.results.standings import Row, Standings, read_standings
from arena.text import printable
from arena.tractor import CLASSIC

FAULTS_SHOWN = 20


def overview(
    results: Results, games: Sequence[StoredGame], standings: Standings, publisher: Publisher
) -> dict[str, Any]:
    bots = {bot.label: bot for bot in results.bots().values()}
    ids = {label: bot.id for label, bot in bots.items()}
    return {
        "file": printable(publisher.file.name),
        "file_argument": printable(shlex.quote(str(publisher.file))),
        "settings": {key: value for key, value in results.settings.as_dict().items() if key != "seed"},
        "classic": CLASSIC.as_dict(),
        "totals": {"games": standings.games, "deals": standings.deals, "decisions": standings.decisions},
        **_progress(results),
        "summary": printable(totals(standings)),
        "legend": list(map(printable, legend_texts(standings))),
        "match": _match(results, standings),
        "bots": _bots(bots, games, standings, publisher),
        "crosstable": [[ids[a], ids[b], vars(score)] for (a, b), score in standings.crosstable.items()],
        "groups": [[ids[name] for name in group] for group in standings.table.groups],
        "excluded": [
            {"name": publisher.text(bot.name), "reason": publisher.text(bot.reason)}
            for bot in standings.excluded
        ],
        "passed_over": [
            {"path": publisher.path(one.path), "reason": one.reason} for one in results.passed_over()
        ],
        "games": list(map(_game, games)),
    }


def _progress(results: Results) -> dict[str, Any]:
    began, ended, arenas, unplayed = results.progress()
    return {"began": began, "running": (ended or 0) > time.time(), "unplayed": unplayed, "arenas": arenas}


def _match(results: Results, standings: Standings) -> dict[str, Any] | None:
    if not (match := latest_match(results)):
        return None
    if standings.by != "deals" or not {match.a.label, match.b.label} <= standings.table.index.keys():
        standings = read_standings(results, by="deals")
    outcome = Outcome.of(match.a.label, match.b.label, match.test, standings)
    title = printable(outcome.heading)
    return {"verdict": printable(outcome.verdict()), "title": title, "estimates": outcome.estimates()}


def _program(bot: Bot, publisher: Publisher) -> dict[str, Any]:
    return {
        "path": publisher.path(Path(bot.path)),
        "entry": bot.entry and printable(bot.entry),
        "version": bot.version,
        "notes": list(map(publisher.text, [*bot.notes, *filter(None, [mixed_warning(bot)])])),
    }


def _bots(
    bots: dict[str, Bot], games: Sequence[StoredGame], standings: Standings, publisher: Publisher
) -> list[dict[str, Any]]:
    """The rated bots in order of rank, then those that played without being rated."""
    rows = {row.name: _row(row) for row in standings.rows}
    figures: dict[str, Counter[str]] = defaultdict(Counter)
    faults: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for game in games:
        is_rated = rows.keys() >= set(game.seats)
        for seat, name in enumerate(game.seats):
            # A rated bot's figures cover the same games as its row of the leaderboard.
            if is_rated or name not in rows:
                figures[name].update(
                    {key: value or 0 for key, value in vars(game.summary.seats[seat]).items()}
                )
            if seat in game.summary.first_fault and len(faults[name]) < FAULTS_SHOWN:
                faults[name].append(_fault(game, seat, publisher))
    return [
        {
            "id": bots[name].id,
            "program": _program(bots[name], publisher),
            "name": printable(name),
            "argument": printable(shlex.quote(name)),
            "row": rows.get(name),
            "figures": figures[name],
            "faults": faults[name],
        }
        for name in [*rows, *(name for name in figures if name not in rows)]
    ]


def _row(row: Row) -> dict[str, Any]:
    """Not rounded, as the leaderboard's JSON is: rounding twice would differ from the printed table."""
    return {
        "rank": row.rank,
        "elo": row.rating.elo,
        "low": row.rating.low,
        "high": row.rating.high,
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


def _fault(game: StoredGame, seat: int, publisher: Publisher) -> dict[str, Any]:
    kind, detail = game.summary.first_fault[seat]
    return {
        "game": game.number,
        "seat": seat,
        "kind": kind,
        "detail": publisher.text(detail),
        "reproduce": publisher.reproduce_command(game.number, seat, game.bots[seat]),
    }


def _game(game: StoredGame) -> dict[str, Any]:
    summary = game.summary
    return {
        "number": game.number,
        "pair": game.pair,
        "seats": [bot.id for bot in game.bots],
        "winner": summary.winner,
        "levels": summary.levels,
        "deals": summary.deals,
        "reason": summary.reason,
        "forfeit": summary.forfeit and {"seat": summary.forfeit.seat, "kind": summary.forfeit.kind},
        "faults": [seat.faults for seat in summary.seats],
    }
