"""Running one program in our place, and staying only to hold it to its limits and clear up after it."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext, suppress
from typing import NoReturn

from arena.processes.launch import Confinement, Launch
from arena.processes.system import IS_WINDOWS
from arena.processes.system.children import Family, family_options
from arena.processes.system.endings import ending_of, for_exit, is_violent, signal_in
from arena.processes.system.programs import for_popen
from arena.processes.system.relay import relayed

_SECONDS_BETWEEN_LOOKS = 0.1
_NO_NEWS = ("SIGINT", "SIGTERM", "SIGPIPE")


def run_in_foreground(launch: Launch, confinement: Confinement) -> tuple[int, str]:
    """Its exit status, or minus the signal that killed it; and in words, an ending that it cannot tell of.

    In the sandbox it has neither our terminal, through which it could type commands, nor our open files.
    """
    apart = confinement.sandbox
    options, stream = family_options(launch.env, hears_ctrl_c=not apart), subprocess.PIPE if apart else None
    child = subprocess.Popen(
        for_popen(launch.command),
        cwd=launch.cwd,
        stdin=stream,
        stdout=stream,
        stderr=stream,
        bufsize=0,
        **options,
    )
    family = Family(child.pid, options, confinement.memory)
    # A terminal sends Ctrl-C to a program that shares it too, which may be in a debugger that wants it.
    hears_terminal = (IS_WINDOWS or sys.stderr.isatty()) and not apart
    signal.signal(signal.SIGINT, lambda *_: None if hears_terminal else child.send_signal(signal.SIGINT))
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    with relayed(child) if apart else nullcontext():
        try:
            overrun = _watch(child, family)
        finally:
            family.kill()
    status = child.wait()
    if overrun:
        return status, f"was killed because {overrun}"
    is_news = is_violent(status) and signal_in(status) not in (getattr(signal, name, 0) for name in _NO_NEWS)
    return status, ending_of(status) if is_news else ""


def _watch(child: subprocess.Popen[bytes], family: Family) -> str:
    while True:
        family.survey()
        if overrun := family.memory_overrun():
            return overrun
        with suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_BETWEEN_LOOKS)
            return ""


def end_as(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(for_exit(status))
