"""What a bot's processes are doing, read from /proc. Where there is none (macOS), nothing is known.

A bot is all the processes of one session. psutil would read a file of every process on the machine to find
them; this runs several times a second, so it asks `getsid` instead.
"""

import contextlib
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

_SECONDS_A_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE_SIZE = os.sysconf("SC_PAGE_SIZE")


class Usage(NamedTuple):
    cpu_seconds: float
    runnable: bool


def sessions() -> dict[int, list[int]]:
    """The process ids on this machine, by session."""
    found: dict[int, list[int]] = {}
    for pid in _numbers_in("/proc"):
        try:
            session = os.getsid(pid)
        except OSError:
            continue
        found.setdefault(session, []).append(pid)
    return found


def threads_of(pid: int) -> list[int]:
    return _numbers_in(f"/proc/{pid}/task")


def usage_of(pids: Iterable[int]) -> Usage:
    """The CPU time of these processes and their ended children, and whether any thread wants a core."""
    cpu_seconds, runnable = 0.0, False
    for pid in pids:
        with contextlib.suppress(OSError, IndexError):
            stat = _stat(f"/proc/{pid}")
            children_ticks, thread_count = int(stat[13]) + int(stat[14]), int(stat[17])
            cpu_seconds += time.clock_gettime(_cpu_clock(pid)) + children_ticks * _SECONDS_A_TICK
            runnable = runnable or stat[0] == b"R"
            if thread_count > 1 and not runnable:
                runnable = any(_stat(f"/proc/{pid}/task/{tid}")[0] == b"R" for tid in threads_of(pid))
    return Usage(cpu_seconds, runnable)


def private_bytes(pids: Iterable[int]) -> int:
    pages = 0
    for pid in pids:
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/statm", "rb") as statm:
            _, resident, shared = statm.read().split()[:3]
            pages += int(resident) - int(shared)
    return pages * _PAGE_SIZE


def _cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) returns on Linux: exact, where /proc counts in hundredths of a second."""
    return (~pid << 3) | 2


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the state on; the name before it may hold anything."""
    with open(f"{folder}/stat", "rb", buffering=0) as stat:
        return stat.read(2048).rpartition(b")")[2].split()


def _numbers_in(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []
