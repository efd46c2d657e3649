"""How long the leaderboard of 100 bots and 100,000 games takes: python -m benchmarks.big_field

The file is stored without its records, so reading any of them would fail.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.report_size import real_games, store_many
from benchmarks.timing import ARENA, cost_of

GAMES = 100_000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.sqlite"), Path(folder, "many.sqlite")
        games, settings = real_games(few)
        store_many(many, [replace(game, record=b"") for game in games], settings, GAMES)
        small, big = (min(cost_of([ARENA, "leaderboard", file]) for _ in range(3)) for file in (few, many))
    print(
        f"leaderboard of {GAMES:,} games: {big.seconds:.2f} s (target: 3) and {big.peak_mb:.0f} MB (200); "
        f"{big.seconds / small.seconds:.1f}× that of {len(games)} games"
    )


if __name__ == "__main__":
    main()
