"""The source of what processes are doing: /proc if there is one, else psutil."""

import sys

from arena.processes.system import HAS_PROC

if sys.platform == "linux" and HAS_PROC:
    from arena.processes.system.proc_files import (
        SECONDS_A_TICK,
        activity_of,
        memory_of,
        tree_of,
        wants_a_core,
    )
else:
    from arena.processes.system.census import SECONDS_A_TICK, activity_of, memory_of, tree_of, wants_a_core

__all__ = ["SECONDS_A_TICK", "activity_of", "memory_of", "tree_of", "wants_a_core"]
