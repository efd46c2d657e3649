"""Running one program in our place, and staying only to clear up after it."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import NoReturn

from arena.processes.launch import Launch
from arena.processes.system import watchdog


def run_in_foreground(launch: Launch) -> int:
    """Its exit status, or minus the signal that killed it."""
    watchdog.start()
    env = {**launch.env, watchdog.MARK_VARIABLE: watchdog.OWNER_MARK}
    with subprocess.Popen(launch.command, cwd=launch.cwd, env=env) as child:
        # A terminal sends Ctrl-C to both of us, and the program may be in a debugger that wants it.
        signal.signal(
            signal.SIGINT, lambda *_: None if sys.stderr.isatty() else child.send_signal(signal.SIGINT)
        )
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


def end_as(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)
