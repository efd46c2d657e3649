"""A program and all its descendants, whatever sessions and process groups they move to.

The program adopts its orphans, so the family is a tree for as long as it lives. Signals go to whole groups,
which a fork cannot outrun. Without /proc, only the program's own group is known.
"""

import contextlib
import ctypes
import functools
import itertools
import os
import signal
import sys
from collections.abc import Callable, Mapping

from arena.processes.system import watchdog
from arena.processes.system.usage import HAS_PROC, SECONDS_A_TICK, activity_of, tree_of, wants_a_core

_PR_SET_CHILD_SUBREAPER = 36
_MOST_SWEEPS = 10
_serial_numbers = itertools.count()

# For `preexec_fn`. The setting outlives the exec.
adopt_orphans: Callable[[], object] | None = None
if sys.platform == "linux":
    adopt_orphans = functools.partial(
        ctypes.CDLL(None).prctl, _PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))
    )


def marked(env: Mapping[str, str]) -> dict[str, str]:
    """With a new mark, by which a daemon is found that outlives the program."""
    watchdog.start()
    return {**env, watchdog.MARK_VARIABLE: f"{watchdog.OWNER_MARK}-{next(_serial_numbers)}."}


class Family:
    """`threads` are by process, as of the last `survey`. `reaped` changes when a child has ended."""

    def __init__(self, root: int, env: Mapping[str, str]) -> None:
        """The program was started with `adopt_orphans` and this `marked` environment."""
        self.threads = {root: [root]}
        self.reaped = 0
        self._root = root
        self._is_dead = False
        self._mark = env[watchdog.MARK_VARIABLE]
        self._groups: set[int] = set()
        self._cpu_seconds = 0.0
        self._cpu_of_the_lost = 0.0
        self._note_groups()

    def survey(self) -> None:
        if HAS_PROC and not self._is_dead:
            # One that is no longer in a group of ours is gone, and its id may be another's.
            known = [pid for pid in self.threads if pid == self._root or _group_of(pid) in self._groups]
            self.threads = tree_of(known)
            self._note_groups()

    def cpu_seconds(self) -> float:
        """Of all that it has ever had, going by the last `survey`."""
        activities = [activity for pid in self.threads if (activity := activity_of(pid))]
        self.reaped = sum(activity.reaped for activity in activities)
        total = self._cpu_of_the_lost + sum(activity.cpu_seconds for activity in activities)
        if total > self._cpu_seconds:
            self._cpu_seconds = total
        elif self._cpu_seconds - total > 2 * SECONDS_A_TICK * len(activities):
            # More than rounding: a process that nobody waited for has taken its count with it.
            self._cpu_of_the_lost += self._cpu_seconds - total
        return self._cpu_seconds

    def wants_a_core(self) -> bool:
        return any(wants_a_core(pid, thread) for pid, threads in self.threads.items() for thread in threads)

    def pause(self) -> None:
        stopped: set[int] = set()
        for _ in range(_MOST_SWEEPS):
            for group in self._groups - stopped:
                watchdog.signal_group(group, signal.SIGSTOP)
            stopped |= self._groups
            self.survey()
            if self._groups <= stopped:
                break

    def resume(self) -> None:
        self.send(signal.SIGCONT)

    def send(self, number: int) -> None:
        for group in self._groups:
            watchdog.signal_group(group, number)

    def kill(self) -> None:
        if self._is_dead:
            return
        # Stopped first, since the death of the root would scatter the tree.
        self.pause()
        for group in self._groups:
            watchdog.kill_group(group)
        for pid in self.threads:
            if _group_of(pid) == os.getpgrp():
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
        self._groups, self.threads, self._is_dead = set(), {}, True
        watchdog.kill_marked(self._mark, above=self._root)

    def _note_groups(self) -> None:
        # The root's group may outlive it. A program in the foreground shares ours, which must be spared.
        groups = {self._root, *map(_group_of, self.threads)} - {0, os.getpgrp()}
        for group in groups - self._groups:
            watchdog.guard(group)
        for group in self._groups - groups:
            watchdog.release(group)
        self._groups = groups


def _group_of(pid: int) -> int:
    try:
        return os.getpgid(pid)
    except OSError:
        return 0
