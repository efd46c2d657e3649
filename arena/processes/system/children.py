"""This system's way of starting programs, talking to them, and ending them with all their descendants.

A stranger's program is started with `family_options` and then made a `Family`. One of our own is started with
`helper_options` and then put under `guard`. Neither outlives us.
"""

import os
import sys

if sys.platform == "win32":
    from arena.processes.system.windows.family import Family, family_options
    from arena.processes.system.windows.helpers import guard, helper_options, kill_group, release
    from arena.processes.system.windows.pipes import Pipes, own_stdio
else:
    from arena.processes.system.posix.family import Family, family_options
    from arena.processes.system.posix.pipes import Pipes, own_stdio
    from arena.processes.system.posix.watchdog import guard, helper_options, kill_group, release

__all__ = [
    "Family",
    "Pipes",
    "family_options",
    "guard",
    "helper_options",
    "kill_group",
    "own_stdio",
    "release",
]


def yield_the_cores() -> None:
    """From now on, this process gives way to others."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
