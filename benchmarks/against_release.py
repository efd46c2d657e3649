"""What a decision costs beside an earlier release: python -m benchmarks.against_release ITS_ARENA_COMMAND

Both play the same games on one core, in turn. Exits with 1 if ours is the dearer.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed import ONE_CORE, Bench, best_in_turn
from benchmarks.timing import ARENA

ROUNDS = 7


def microseconds(bench: Bench, arena: str) -> float:
    cost = bench.tournament(100, cores=ONE_CORE, arena=arena)
    return float(cost.cpu_seconds / cost.json["decisions"] * 1e6)


def main(release: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        ours, theirs = best_in_turn(
            ROUNDS, *(partial(microseconds, bench, each) for each in (ARENA, release))
        )
    print(f"CPU a decision: {ours:.1f} µs against {theirs:.1f} µs, {ours / theirs:.3f}× (target: at most 1×)")
    return int(ours > theirs)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
