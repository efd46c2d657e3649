"""Running one program in our place, and staying only to hold it to its limits and clear up after it."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext, suppress
from typing import NoReturn

from arena.processes.launch import Confinement, Launch
from arena.processes.system.endings import ending_of, signal_in
from arena.processes.system.family import Family, adopt_orphans, marked
from arena.processes.system.memory import memory_overrun
from arena.processes.system.relay import relayed

_SECONDS_BETWEEN_LOOKS = 0.1


def run_in_foreground(launch: Launch, confinement: Confinement) -> tuple[int, str]:
    """Its exit status, or minus the signal that killed it; and in words, an ending that it cannot tell of.

    In the sandbox it has neither our terminal, through which it could type commands, nor our open files.
    """
    env, apart = marked(launch.env), confinement.sandbox
    stream = subprocess.PIPE if apart else None
    child = subprocess.Popen(
        launch.command,
        cwd=launch.cwd,
        env=env,
        stdin=stream,
        stdout=stream,
        stderr=stream,
        bufsize=0,
        start_new_session=apart,
        preexec_fn=adopt_orphans,
    )
    family = Family(child.pid, env)
    # A terminal sends Ctrl-C to a program that shares it too, which may be in a debugger that wants it.
    hears_terminal = sys.stderr.isatty() and not apart
    signal.signal(signal.SIGINT, lambda *_: None if hears_terminal else child.send_signal(signal.SIGINT))
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    with relayed(child) if apart else nullcontext():
        try:
            overrun = _watch(child, family, confinement.memory)
        finally:
            family.kill()
    status = child.wait()
    if overrun:
        return status, f"was killed because {overrun}"
    is_news = signal_in(status) not in (None, signal.SIGINT, signal.SIGTERM, signal.SIGPIPE)
    return status, ending_of(status) if is_news else ""


def _watch(child: subprocess.Popen[bytes], family: Family, memory: int | None) -> str:
    while True:
        family.survey()
        if memory and (overrun := memory_overrun(family.threads, memory)):
            return overrun
        with suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_BETWEEN_LOOKS)
            return ""


def end_as(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)
