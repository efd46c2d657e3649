"""A private page for each entrant. It is put together from the entrant's own, and holds no rival's rating."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from arena.processes.system.shell import powershell_quote, powershell_with_input
from arena.referee.players import request_line
from arena.report.faults import as_argument
from arena.report.page import advice
from arena.report.page.assets import data_element, document
from arena.report.page.circumstances import circumstances
from arena.report.page.overview import field_data
from arena.report.page.profiles import FAULTS_IN_FULL, Profiles
from arena.report.page.public_names import under_public_names
from arena.report.page.publishing import Publisher
from arena.report.page.render import replay_elements
from arena.results.reader import Bot, Results, StoredGame
from arena.results.roll import read_hand_ins
from arena.results.standings import read_standings
from arena.results.transcripts import requests_sent
from arena.submissions.downloads import upload_named
from arena.text import printable

_WORST_GAMES = 6
_LAST_NOTES = 5


class Feedback:
    """Places are among current versions. `entrants` are the stored names."""

    def __init__(
        self, stored: Results, *, by: str | None, anchor: str | None, without: Sequence[str]
    ) -> None:
        self._results = results = under_public_names(stored)
        self._standings = read_standings(results, by=by, anchor=anchor, without=without, current=True)
        games = list(results.games())
        self._profiles = Profiles(results, games, self._standings)
        self._games: dict[str, list[StoredGame]] = defaultdict(list)
        for game in games:
            for name in {bot.name for bot in game.bots}:
                self._games[name].append(game)
        # Of each entrant, the latest.
        hand_ins = sorted(read_hand_ins(stored), key=lambda one: one.label == one.name)
        self._hand_ins = {one.name: one for one in hand_ins}
        self.entrants = sorted(self._hand_ins)

    def page(self, entrant: str) -> bytes:
        results, profiles = self._results, self._profiles
        name = results.names[entrant]
        publisher = Publisher(results, public=True, entrant=name)
        games = self._games[name]
        versions = [bot for bot in results.bots().values() if bot.name == name]
        versions.sort(key=lambda bot: (bot.label == name, bot.id), reverse=True)
        path = self._hand_ins[entrant].path
        faults = list(self._faults(versions))
        worst = _worst_games(games, versions)
        pairs = {game.pair for game in worst} | {game.pair for game, _ in faults}
        rivals = dict.fromkeys(bot for game in games for bot in game.bots if bot.name != name)
        ids = {bot.label: bot.id for bot in [*versions, *rivals]}
        own = {bot.label for bot in versions}
        run = {
            **circumstances(results, publisher),
            **field_data(self._standings, profiles),
            "seed": None,
            "excluded": [],
            "passed_over": [],
            "replay_choice": "those with a fault of yours, and your worst",
            "bots": [
                *(profiles.profile(bot, publisher) for bot in versions),
                *map(profiles.name_card, rivals),
            ],
            "crosstable": [
                [ids[a], ids[b], vars(score)]
                for (a, b), score in self._standings.crosstable.items()
                if a in own
            ],
            "games": [profiles.game_entry(game, publisher) for game in games],
            "feedback": {
                "name": printable(name),
                "path": path and publisher.path(Path(path)),
                "setback": self._setback(name, publisher),
                "faults": [self._evidence(game, seat, publisher) for game, seat in faults],
                "worst": [game.number for game in worst],
            },
        }
        replays = replay_elements(results, [game for game in games if game.pair in pairs], publisher)
        return document([data_element("run", run), *replays])

    def _faults(self, versions: Sequence[Bot]) -> Iterator[tuple[StoredGame, int]]:
        """The newest version's first, and of each version one of every kind before a second of any."""
        found: list[tuple[StoredGame, int]] = []
        for bot in versions:
            places = self._profiles.faults(bot)
            firsts = {game.summary.first_fault[seat][0]: (game, seat) for game, seat in reversed(places)}
            found += sorted(
                places, key=lambda place: not any(place[0] is game for game, _ in firsts.values())
            )
        return iter(found[:FAULTS_IN_FULL])

    def _setback(self, name: str, publisher: Publisher) -> dict[str, str] | None:
        for one in self._results.excluded():
            if one.name == name:
                reason, mend = publisher.text(one.reason), advice.for_exclusion(one.reason)
                plays_on = any(row.name == name for row in self._standings.rows)
                title = "Your latest hand-in did not play" + "; the one before it plays on" * plays_on
                return {"title": title, "reason": reason, "mend": mend}
        for one in self._standings.excluded:
            if one.name == name:
                mend = advice.FOR_BENCH if one.reason.startswith("benched") else advice.FOR_DISQUALIFICATION
                reason = one.reason.replace("timed out or crashed", self._failures(name))
                return {"title": "Your bot is not rated", "reason": reason, "mend": mend}
        return None

    def _failures(self, name: str) -> str:
        """Which of the two that lead to the bench its latest version had."""
        forfeits = ((game, game.summary.forfeit) for game in self._games[name])
        kinds = {forfeit.kind for game, forfeit in forfeits if forfeit and game.seats[forfeit.seat] == name}
        verbs = {"timeout": "timed out", "crash": "crashed"}
        return " or ".join(verb for kind, verb in verbs.items() if kind in kinds)

    def _evidence(self, game: StoredGame, seat: int, publisher: Publisher) -> dict[str, Any]:
        results, settings = self._results, self._results.settings
        kind, detail = game.summary.first_fault[seat]
        file = f"game{game.number}-seat{seat}.jsonl"
        words = ["arena", "run", as_argument(_as_handed_in(game.bots[seat], publisher))]
        return {
            "game": game.number,
            "seat": seat,
            "kind": kind,
            "detail": publisher.text(detail),
            "mend": advice.for_fault(kind, settings.conditions.clock),
            "notes": list(map(publisher.text, self._notes_before_fault(game, seat)[-_LAST_NOTES:])),
            "log": publisher.text(results.log(game.number, seat).decode(errors="backslashreplace")),
            "requests": b"".join(map(request_line, requests_sent(results, game, seat))).decode(),
            "file": file,
            # Unconfined, and for either shell: it is for the entrant's own machine.
            "reproduce": f"{shlex.join(words)} < {file}",
            "in_powershell": powershell_with_input(" ".join(map(powershell_quote, words)), file),
        }

    def _notes_before_fault(self, game: StoredGame, seat: int) -> list[str]:
        notes = []
        for event in self._results.record(game.number).events:
            if event.get("seat") == seat:
                if event["type"] == "fault":
                    break
                if note := event.get("note"):
                    notes.append(str(note))
        return notes


def _as_handed_in(bot: Bot, publisher: Publisher) -> str:
    """What the entrant calls it, before a course site renamed it."""
    name = publisher.path(Path(bot.path))
    if upload := upload_named(name):
        return upload.file or bot.entry or name
    return name


def _worst_games(games: Sequence[StoredGame], versions: Sequence[Bot]) -> list[StoredGame]:
    """Of the newest version that has played: losses first, and among those by levels a deal."""

    def outcome(game: StoredGame, bot: Bot) -> tuple[bool, bool, float]:
        summary, team = game.summary, game.bots.index(bot) % 2
        worth = (-summary.worth if team else summary.worth) / max(summary.deals, 1)
        # A forfeit is among the faults, and says little of how it plays.
        return summary.winner == team, summary.forfeit is not None, worth

    for bot in versions:
        if played := [game for game in games if bot in game.bots]:
            return sorted(played, key=lambda game: outcome(game, bot))[:_WORST_GAMES]
    return []
