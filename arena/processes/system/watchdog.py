"""Ends a process's children when it dies, even by `kill -9`.

A small separate process is told each process group that its owner starts. When the pipe from the owner
closes, it kills the groups still listed and, on Linux, whatever left its group but kept the owner's mark in
its environment. It runs as a script without site-packages, so this file imports only the standard library.
"""

import contextlib
import os
import signal
import sys

MARK_VARIABLE = "ARENA_PROCESS"
OWNER_MARK = os.urandom(8).hex()

_pipe_to_watchdog: int | None = None


def guard(group: int) -> None:
    """Have this process group killed if we die before `kill_group` is called."""
    _tell(group)


def kill_group(group: int) -> None:
    """Kill a guarded process group now."""
    signal_group(group, signal.SIGKILL)
    release(group)


def release(group: int) -> None:
    _tell(-group)


def signal_group(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def kill_marked(mark: str, *, above: int = 0) -> None:
    """Kill every process whose `MARK_VARIABLE` begins with the mark, such as a bot's daemon.

    Looking only `above` its parent's process id is much quicker, unless the ids have wrapped round.
    """
    with contextlib.suppress(OSError, IndexError), open("/proc/loadavg", "rb") as load:
        above = above if int(load.read().split()[4]) >= above else 0
    needle = f"{MARK_VARIABLE}={mark}".encode()
    for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
        if name.isdigit() and int(name) > above:
            with contextlib.suppress(OSError), open(f"/proc/{name}/environ", "rb") as environment:
                if needle in environment.read():
                    os.kill(int(name), signal.SIGKILL)


def start() -> int:
    """Start the watchdog, unless it runs already, and return the pipe to it."""
    global _pipe_to_watchdog
    if _pipe_to_watchdog is None:
        read_end, _pipe_to_watchdog = os.pipe()
        # It must hold none of our pipes open, nor share the Ctrl-C that our process group gets.
        streams = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
        os.posix_spawn(
            sys.executable,
            [sys.executable, "-I", "-S", __file__, OWNER_MARK],
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, read_end, 0), *streams],
            setpgroup=0,
        )
        os.close(read_end)
    return _pipe_to_watchdog


def _tell(signed_group: int) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(start(), b"%d\n" % signed_group)


def _watch(owner_mark: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    groups: set[int] = set()
    for signed_group in map(int, sys.stdin.buffer):
        if signed_group > 0:
            groups.add(signed_group)
        else:
            groups.discard(-signed_group)
    for group in groups:
        signal_group(group, signal.SIGKILL)
    kill_marked(owner_mark)


if __name__ == "__main__":
    _watch(sys.argv[1])
