"""Keeping a table on one core, where an exchange costs a third of one between cores.

Only bots that answer at once are pinned; one that starts to think gets every core back within a move.
"""

import contextlib
import itertools
import os
import socket
import sys
from collections.abc import Iterator

from arena.processes.system.usage import sessions, threads_of


def available_cores() -> int:
    """The cores that this process may use, within its container's CPU quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    with contextlib.suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as limit:
        quota, period = map(int, limit.read().split())
        cores = min(cores, -(-quota // period))
    return cores


class HomeCore:
    """The least-claimed core, among all arenas on this machine. Does nothing where there is no choice."""

    def __init__(self) -> None:
        self._all = os.sched_getaffinity(0) if sys.platform == "linux" else set()
        self._home: set[int] = set()
        self._visitors = 0
        self._claim = socket.socket(socket.AF_UNIX)
        if len(self._all) > 1:
            self._claim_a_core()
        _confine(0, self._home)

    def _claim_a_core(self) -> None:
        # A name in the abstract socket namespace is a lock that any user can take and no crash leaves behind.
        for layer, core in itertools.product(range(64), sorted(self._all)):
            with contextlib.suppress(OSError):
                self._claim.bind(f"\0tractor-arena-core-{core}-{layer}")
                self._home = {core}
                return

    def pin(self, session: int) -> None:
        """Only main threads: a runtime's compiler and collector threads stay free."""
        for pid in self._members(session):
            _confine(pid, self._home)

    def unpin(self, session: int) -> None:
        for pid in self._members(session):
            for thread in threads_of(pid):
                _confine(thread, self._all)

    @contextlib.contextmanager
    def away(self) -> Iterator[None]:
        """For starting a process, which inherits our cores and may size its thread pools by them."""
        self._visitors += 1
        _confine(0, self._all)
        try:
            yield
        finally:
            self._visitors -= 1
            if not self._visitors:
                _confine(0, self._home)

    def close(self) -> None:
        _confine(0, self._all)
        self._claim.close()

    def _members(self, session: int) -> list[int]:
        return sessions().get(session, []) if self._home else []


def _confine(thread: int, cores: set[int]) -> None:
    if sys.platform == "linux" and cores:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(thread, cores)
