"""The arena's own helper processes. They are in our job, so none needs a watchdog."""

import sys

assert sys.platform == "win32"

import os
import signal
import subprocess
from contextlib import suppress
from typing import Any

from arena.processes.system.windows.jobs import bind_our_descendants


def helper_options() -> dict[str, Any]:
    """A new group is deaf to Ctrl-C, which is ours to handle."""
    bind_our_descendants()
    return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


def guard(pid: int) -> None:
    """`helper_options` has seen to it."""


def release(pid: int) -> None:
    """There is nothing to take back."""


def kill_group(pid: int) -> None:
    """What it has started is in a job that dies with it."""
    with suppress(OSError):
        os.kill(pid, signal.SIGTERM)
