"""All that the report shows without a replay: the standings, each bot's figures, the list of games."""

from collections.abc import Sequence
from typing import Any

from arena.report.match import Outcome
from arena.report.notes import legend_texts, totals
from arena.report.page.circumstances import circumstances
from arena.report.page.profiles import Profiles
from arena.report.page.publishing import Publisher
from arena.results.matches import latest_match
from arena.results.reader import Results, StoredGame
from arena.results.standings import Standings, read_standings
from arena.results.tuning import read_tuning
from arena.text import printable


def overview(
    results: Results, games: Sequence[StoredGame], standings: Standings, publisher: Publisher
) -> dict[str, Any]:
    profiles = Profiles(results, games, standings)
    ids = {bot.label: bot.id for bot in results.bots().values()}
    passed_over = results.passed_over() if publisher.is_for_organiser else []
    return {
        **circumstances(results, publisher),
        **field_data(standings, profiles),
        "legend": list(map(printable, legend_texts(standings))),
        "match": _match(results, standings),
        "tuning": _tuning(results) if publisher.is_for_organiser else None,
        "bots": [profiles.profile(bot, publisher) for bot in profiles.bots],
        "crosstable": [[ids[a], ids[b], vars(score)] for (a, b), score in standings.crosstable.items()],
        "groups": [[ids[name] for name in group] for group in standings.groups],
        "excluded": _excluded(results, standings, publisher),
        "passed_over": [{"path": publisher.path(one.path), "reason": one.reason} for one in passed_over],
        "games": [profiles.game_entry(game, publisher) for game in games],
    }


def field_data(standings: Standings, profiles: Profiles) -> dict[str, Any]:
    """Of the whole field, and of nobody in it."""
    return {
        "totals": {"games": standings.games, "deals": standings.deals, "decisions": standings.decisions},
        "summary": printable(totals(standings, in_words=True)),
        "ranked": len(standings.rows),
        "figures": profiles.field_figures(),
    }


def _excluded(results: Results, standings: Standings, publisher: Publisher) -> list[dict[str, str]]:
    """The words for a bench or a disqualification are the arena's own. Any other reason may quote the bot."""
    refused = results.excluded()
    return [
        {
            "name": printable(one.name),
            "reason": publisher.private_text(one.name, one.reason)
            or ("could not be read, built or started" if one in refused else one.reason),
        }
        for one in standings.excluded
    ]


def _match(results: Results, standings: Standings) -> dict[str, Any] | None:
    if not (match := latest_match(results)):
        return None
    if standings.by != "deals" or not {match.a.label, match.b.label} <= standings.table.index.keys():
        standings = read_standings(results, by="deals")
    outcome = Outcome.of(match.a.label, match.b.label, match.test, standings)
    title = printable(outcome.heading)
    return {"verdict": printable(outcome.verdict()), "title": title, "estimates": outcome.estimates()}


def _tuning(results: Results) -> dict[str, Any] | None:
    if not (tuning := read_tuning(results)):
        return None
    return {
        "bot": printable(results.bots()[tuning.bot].label),
        "deals": [0, *(step.deals for step in tuning.steps)],
        "params": [
            {
                "name": printable(key),
                "least": span.least,
                "most": span.most,
                "path": [span.start, *(step.params[key] for step in tuning.steps)],
            }
            for key, span in tuning.ranges.items()
        ],
    }
