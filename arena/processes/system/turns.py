"""What the Botzone bridge needs of the system. It starts for every bot, so this does without Trio."""

import contextlib
import os
import signal
import sys

if sys.platform == "win32":
    from arena.processes.system.windows.turns import TurnPipes
else:
    from arena.processes.system.posix.turns import TurnPipes

__all__ = ["TurnPipes", "kill_tree"]


def kill_tree(root: int) -> None:
    """Descendants too: the bot proper may be the child of a script."""
    if sys.platform == "win32":
        import psutil

        # Windows keeps a dead parent's id, which may since be this one's. psutil goes by their ages too.
        with contextlib.suppress(psutil.Error):
            for process in [psutil.Process(root), *psutil.Process(root).children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    process.kill()
    else:
        from arena.processes.system.usage import tree_of

        for pid in tree_of([root]):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
