"""Many single deals, stepped in one call."""

import operator
import os
import threading
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from arena.rl.decision import forbidden
from arena.rl.plain import PlainTables
from arena.rl.step import Step, empty_step
from arena.tractor import CLASSIC, IllegalMove, Rules
from arena.tractor.rules import checked_rules
from arena.tractor.seeds import derive

if TYPE_CHECKING:
    from arena.rl.compiled import CompiledTables


class VectorEnv:
    """`n` tables, each playing single deals; a finished deal is replaced at once.

    A table's cards depend on the seed and on its place alone. `threads` is the most that one step uses; by
    default, one for each core. `compiled` says whether the compiled core is at work.
    """

    def __init__(
        self, n: int, *, seed: str | int, rules: Rules = CLASSIC, threads: int | None = None
    ) -> None:
        if operator.index(n) < 1 or (threads is not None and operator.index(threads) < 1):
            raise ValueError(f"n and threads must be 1 or more, not {n} and {threads}")
        checked_rules(rules)
        self.n = int(n)
        self._seed = str(seed)
        self._resets = 0
        self._tables = _best_tables(self.n, rules, int(threads or _cores()))
        self.compiled = not isinstance(self._tables, PlainTables)
        # The core runs without the GIL, and must not be entered twice.
        self._lock = threading.Lock()

    def reset(self) -> Step:
        """Begin a new deal at every table."""
        with self._lock:
            seeds = np.frombuffer(derive(8 * self.n, self._seed, "tables", self._resets), "<u8")
            step = empty_step(self.n)
            self._tables.reset(seeds.tolist(), step)
            self._resets += 1
            return step

    def step(self, actions: ArrayLike) -> Step:
        """Take one action at each table. If a mask forbids one, it raises `IllegalMove` and takes none."""
        if not self._resets:
            raise RuntimeError("call reset() before step()")
        given = np.asarray(actions)
        if given.shape != (self.n,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"give {self.n} integers, one for each table, not {given.dtype} of shape {given.shape}"
            )
        step = empty_step(self.n)
        with self._lock:
            refused = self._tables.step(given.astype(np.int64), step)
            if refused is not None:
                raise IllegalMove(
                    f"table {refused}: {forbidden(given[refused], self._tables.allowed(refused))}"
                )
        return step


def _best_tables(n: int, rules: Rules, threads: int) -> "CompiledTables | PlainTables":
    # Imported here: building needs Trio and more, which a bot that only plays a policy should not wait for.
    from arena.rl.compiled import CompiledTables, NoCore, load_core

    try:
        return CompiledTables(load_core(), n, rules, threads)
    except NoCore as reason:
        message = f"VectorEnv runs in Python, with the same results but far more slowly: {reason}"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
        return PlainTables(rules)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
