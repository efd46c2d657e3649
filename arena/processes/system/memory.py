"""Limits on memory. A bot's is on what it uses, since runtimes reserve far more than that."""

import re
import resource
from collections.abc import Collection

from arena.processes.launch import Command
from arena.processes.system.usage import read

_FIGURE = re.compile(rb"^(VmHWM|VmSwap|Rss\w+|Pss_\w+|SwapPss):\s+(\d+) kB", re.MULTILINE)


def memory_overrun(pids: Collection[int], limit: int) -> str:
    """How these processes have gone past the limit, if they have. Mapped files do not count."""
    statuses = {pid: _figures(f"/proc/{pid}/status") for pid in pids}
    # The peak tells of what was freed again before we looked.
    peak = max((each.get(b"VmHWM", 0) - each.get(b"RssFile", 0) for each in statuses.values()), default=0)
    if peak > limit:
        return f"it {_past(peak, limit)}"
    sizes = {pid: _sum(status, b"RssAnon", b"RssShmem", b"VmSwap") for pid, status in statuses.items()}
    if sum(sizes.values()) <= limit:
        return ""
    # Slower, but counts only once what forks share.
    shares = {pid: _figures(f"/proc/{pid}/smaps_rollup") for pid in pids}
    used = sum(
        _sum(share, b"Pss_Anon", b"Pss_Shmem", b"SwapPss") if b"Pss_Anon" in share else sizes[pid]
        for pid, share in shares.items()
    )
    return f"its processes together {_past(used, limit)}" if used > limit else ""


def within_data_limit(command: Command, limit: int) -> Command:
    """A coarse ceiling on what each process may reserve. macOS refuses to set it."""
    ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
    limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
    return ("/bin/sh", "-c", f'ulimit -d {limit // 1024} 2>/dev/null; exec "$@"', "sh", *command)


def _past(used: int, limit: int) -> str:
    return f"went past --memory {limit / 2**20:g}M by at least {-(-(used - limit) // 2**20):,} MiB"


def _figures(path: str) -> dict[bytes, int]:
    return {name: int(kibibytes) << 10 for name, kibibytes in _FIGURE.findall(read(path))}


def _sum(figures: dict[bytes, int], *names: bytes) -> int:
    return sum(figures.get(name, 0) for name in names)
