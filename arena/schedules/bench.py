"""Benching bots that keep timing out or crashing."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence

from arena.results.packing import PackedGame
from arena.results.writer import Pair, Writer

FAILURES_TO_BENCH = 6

Ending = tuple[int | None, str | None]


class Bench:
    """Counts failures in schedule order, whatever order the games end in."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._benched_at = {bot.id: bot.benched_at for bot in writer.bots().values() if bot.benched_at}
        self._failures: Counter[int] = Counter()
        self._awaited: OrderedDict[int, Sequence[int]] = OrderedDict()
        self._endings: dict[int, Ending] = {}

    def holds_any(self, bots: Iterable[int]) -> bool:
        return not self._benched_at.keys().isdisjoint(bots)

    def expect(self, game: int, seats: Sequence[int]) -> None:
        """Call this in order of game."""
        self._awaited[game] = seats

    def store(self, pair: Pair, number: int, game: PackedGame) -> None:
        """The game, together with any benching that it brings."""
        forfeit = game.summary.forfeit
        with self._writer.transaction():
            self._writer.store(pair, number, game)
            self.report(number, (forfeit.seat, forfeit.kind) if forfeit else (None, None))

    def report(self, game: int, ending: Ending) -> None:
        """`ending` is the seat that forfeited and the kind of its fault, or two Nones."""
        self._endings[game] = ending
        while self._awaited and next(iter(self._awaited)) in self._endings:
            game, seats = self._awaited.popitem(last=False)
            self._count(game, seats, *self._endings.pop(game))

    def _count(self, game: int, seats: Sequence[int], seat: int | None, kind: str | None) -> None:
        if any(self._benched_at.get(bot, game) < game for bot in seats):
            return
        if seat is None:
            for bot in seats:
                self._failures[bot] = 0
            return
        # A forfeit says nothing of the others, or two bots that always crash would keep each other playing.
        failed = seats[seat]
        self._failures[failed] = self._failures[failed] + 1 if kind in ("timeout", "crash") else 0
        if self._failures[failed] == FAILURES_TO_BENCH:
            self._benched_at[failed] = game
            cause = f"timed out or crashed in {FAILURES_TO_BENCH} games running, up to game {game}"
            self._writer.bench(failed, game, cause)
