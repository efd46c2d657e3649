"""Rating by deals with real bots: what it saves, and whether its Elo predicts the games won.

    python -m benchmarks.real_ratings [FOLDER in which the runs are kept and continued]

No seed here was used in fitting. "Deals needed" is for the precision that counting wins gives with 1: the
variance of the gap for each deal played, over that of the gap by wins. It takes a quarter of an hour of CPU.
"""

import math
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from tabulate import tabulate

from arena.submissions.examples import builtin_bots
from benchmarks.timing import ARENA, cost_of

PAIRINGS = (
    ("yardstick", "twin-0.05", 200),
    ("yardstick", "twin-0.1", 300),
    ("yardstick", "twin-0.2", 200),
    ("twin-0.1", "greedy", 200),
    ("search-2", "search-0", 200),
    ("search-0", "counter", 100),
)
SINGLE_DEALS = 600
TARGETS = {"whole games": 0.5, "single deals": 0.3}


def bot(name: str, folder: Path) -> str:
    """The yardstick's twins play a share of their moves at random; `search` takes a number of samples."""
    kind, _, setting = name.partition("-")
    if kind in ("yardstick", "twin"):
        (folder / name).mkdir(exist_ok=True)
        shutil.copy(Path(__file__).with_name("yardstick.py"), folder / name)
        (folder / name / "bot.toml").write_text(f'run = "python yardstick.py {setting or 0}"')
    elif setting:
        manifest = shutil.copytree(builtin_bots()[kind], folder / name, dirs_exist_ok=True) / "bot.toml"
        manifest.write_text(re.sub(r"samples = \d+", f"samples = {setting}", manifest.read_text()))
    return str(folder / name) if (folder / name).exists() else f"builtin:{name}"


def measure(first: str, second: str, games: int, folder: Path) -> list[Any]:
    def board(kind: str, amount: int, by: str) -> tuple[Any, float]:
        """The first bot's row, and the variance of its lead times the deals played."""
        flags = [f"--{kind}", amount, "--by", by, "--anchor", second, "--seed", f"check {first} {second}"]
        flags += ["--move-time", 10, "--out", folder / f"{first} {second} {kind}.sqlite", "--format", "json"]
        table = cost_of([ARENA, "tournament", bot(first, folder), bot(second, folder), *flags]).json
        row = next(row for row in table["bots"] if row["name"] == first)
        return row, (row["elo_high"] - row["elo"]) ** 2 * table["deals"]

    wins, by_wins = board("games", games, "games")
    whole, by_deals = board("games", games, "deals")
    single, by_single_deals = board("deals", SINGLE_DEALS, "deals")
    share = wins["wins"] / games
    return [
        f"{first}, {second}",
        games,
        f"{share:.0%} ± {1.96 * math.sqrt(share * (1 - share) / games):.0%}",
        f"{1 / (1 + 10 ** ((1500 - whole['elo']) / 400)):.0%}",
        *(f"{row['elo'] - 1500:.0f} ± {row['elo_high'] - row['elo']:.0f}" for row in (wins, whole, single)),
        by_deals / by_wins,
        by_single_deals / by_wins,
    ]


def main(folder: Path) -> int:
    rows = [measure(*pairing, folder) for pairing in PAIRINGS]
    headers = ["bots", "games", "won", "predicted", "Elo by wins", "by deals", "by single deals"]
    print(
        tabulate(rows, [*headers, *(f"deals needed: {kind}" for kind in TARGETS)], "github", floatfmt=".2f")
    )
    return int(
        any(
            needed > target for row in rows for needed, target in zip(row[-2:], TARGETS.values(), strict=True)
        )
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()))
