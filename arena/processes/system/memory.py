"""Limits on memory. A bot's is on what it uses, since runtimes reserve far more than that."""

import sys
from collections.abc import Collection

from arena.processes.launch import Command
from arena.processes.system.usage import memory_of


def memory_overrun(pids: Collection[int], limit: int) -> str:
    """How these processes have gone past the limit, if they have."""
    peak, together = memory_of(pids, limit)
    # The peak tells of what was freed again before we looked.
    if peak > limit:
        return f"it {_past(peak, limit)}"
    return f"its processes together {_past(together, limit)}" if together > limit else ""


def within_data_limit(command: Command, limit: int) -> Command:
    """A coarse ceiling on what each process may reserve. macOS refuses one, and Windows has its jobs."""
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        command = ("/bin/sh", "-c", f'ulimit -d {limit // 1024} 2>/dev/null; exec "$@"', "sh", *command)
    return command


def _past(used: int, limit: int) -> str:
    return f"went past --memory {limit / 2**20:g}M by at least {-(-(used - limit) // 2**20):,} MiB"
