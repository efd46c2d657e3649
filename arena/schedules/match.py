"""The schedule of a match: single deals, each played twice, until the test gives its verdict."""

from collections.abc import Mapping
from functools import partial

from arena.ratings.sequential import MAX_WORTH, MatchTest
from arena.referee.record import Summary
from arena.results.game_chance import DealResults
from arena.results.packing import PackedGame
from arena.results.writer import Pair, Writer
from arena.schedules.jobs import Job, OnGame
from arena.schedules.lineups import job_for

# How far other workers may run ahead of one slow pair, whose successors wait in memory.
_MOST_PAIRS_AHEAD = 2000


class Match:
    """Pairs are stored and judged in schedule order, so that --jobs changes neither verdict nor file."""

    def __init__(self, writer: Writer, ids: Mapping[str, int], a: str, b: str, test: MatchTest) -> None:
        self.test = test
        self.deal_results = DealResults()
        self._writer = writer
        self._a, self._b = ids[a], ids[b]
        self._bots = writer.bots()
        self._ended: dict[int, list[PackedGame]] = {}
        for pair in writer.pairs():
            if set(pair.seats) == {self._a, self._b} and not self.decided:
                self._judge(pair, [game.summary for game in writer.games_of_pair(pair.number)])
        self._ordered = test.count
        self._first_number = writer.next_pair_number() - test.count

    @property
    def decided(self) -> bool:
        return self.test.verdict is not None

    def next_job(self) -> tuple[Job, OnGame] | None:
        if self.decided or self._ordered >= min(self.test.cap, self.test.count + _MOST_PAIRS_AHEAD):
            return None
        pair = self._pair(self._ordered)
        self._ordered += 1
        return job_for(pair, pair.games, self._bots, self._writer.settings), partial(self._collect, pair)

    def _pair(self, meeting: int) -> Pair:
        return Pair(self._first_number + meeting, (self._a, self._b) * 2, meeting)

    def _collect(self, pair: Pair, number: int, game: PackedGame) -> None:
        self._ended.setdefault(pair.meeting, []).insert(pair.games.index(number), game)
        while not self.decided and len(self._ended.get(self.test.count, ())) == 2:
            due, games = self._pair(self.test.count), self._ended.pop(self.test.count)
            with self._writer.transaction():
                self._writer.plan([(due.seats, due.meeting)])
                for due_number, due_game in zip(due.games, games, strict=True):
                    self._writer.store(due, due_number, due_game)
            self._judge(due, [due_game.summary for due_game in games])

    def _judge(self, pair: Pair, games: list[Summary]) -> None:
        levels = points = 0.0
        for number, game in zip(pair.games, games, strict=True):
            team = pair.seats_in(number).index(self._a)
            self.deal_results.add(game, team)
            levels += _worth(game, team) / 2
            for seat, figures in enumerate(game.seats):
                points += figures.attack_points / (2 if seat % 2 == team else -2)
        self.test.add(levels, None if any(game.forfeit for game in games) else points)


def _worth(deal: Summary, team: int) -> float:
    if deal.forfeit:
        return MAX_WORTH if deal.winner == team else -MAX_WORTH
    return max(-MAX_WORTH, min(-deal.worth if team else deal.worth, MAX_WORTH))
