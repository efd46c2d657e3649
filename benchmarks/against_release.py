"""What games cost beside an earlier release: python -m benchmarks.against_release ITS_ARENA_COMMAND

Both play the same games on one core, in turn. Exits with 1 if a target is missed.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.speed import ONE_CORE, Bench, best_in_turn
from benchmarks.timing import ARENA, cost_of

ROUNDS = 5
# Without `search`, whose thinking would hide what the arena costs.
EXAMPLES = [f"builtin:{name}" for name in ("jq", "random", "cautious", "greedy", "counter")]


def with_instant_bots(bench: Bench, arena: str) -> float:
    cost = bench.tournament(100, cores=ONE_CORE, arena=arena)
    return float(cost.cpu_seconds / cost.json["decisions"] * 1e6)


def with_example_bots(arena: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            "--games",
            2,
            "--seed",
            "cpu",
            "--jobs",
            1,
            "--format",
            "json",
            "--out",
            Path(folder, "r.db"),
        ]
        cost = cost_of([arena, "tournament", *EXAMPLES, *flags], cores=ONE_CORE)
    return float(cost.cpu_seconds / cost.json["decisions"] * 1e6)


def is_met(bots: str, measure: Callable[[str], float], release: str, target: float) -> bool:
    ours, theirs = best_in_turn(ROUNDS, partial(measure, ARENA), partial(measure, release))
    print(f"{bots}: {ours:.1f} µs a decision against {theirs:.1f}, {ours / theirs:.3f}× (at most {target}×)")
    return ours <= target * theirs


def main(release: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        met = is_met("instant bots", partial(with_instant_bots, Bench(Path(folder))), release, 1)
    return int(not (is_met("example bots", with_example_bots, release, 1.1) and met))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
