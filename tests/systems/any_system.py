"""Helpers for tests that must work on Windows too."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
from support import ARENA, wait_until

WINDOWS = sys.platform == "win32"
only_windows = pytest.mark.skipif(not WINDOWS, reason="is about Windows")
# Under Wine, on a busy machine, Python can take seconds to start.
PATIENT = ("--start-time", 120, "--move-time", 60)

# For a bot's `before`: it and a daemon of its own note their ids. The daemon's parent exits at once.
LEAVES_A_DAEMON = """
    notes = os.environ["PIDS"]
    sign = "import os, sys, time; open(f'{sys.argv[1]}/{os.getpid()}', 'w').close(); time.sleep(600)"
    apart = dict(creationflags=0x208) if os.name == "nt" else dict(start_new_session=True)
    apart.update(dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE))
    start = f"import subprocess, sys; subprocess.Popen([sys.executable, '-Sc', *sys.argv[1:]], **{apart})"
    known = len(os.listdir(notes))
    subprocess.run([sys.executable, "-Sc", start, sign, notes], input=b"")
    while len(os.listdir(notes)) == known: time.sleep(0.01)
    open(os.path.join(notes, str(os.getpid())), "w").close()
"""
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def note_pids(monkeypatch):
    Path("pids").mkdir()
    monkeypatch.setenv("PIDS", str(Path("pids").absolute()))


def all_noted_are_gone():
    """Windows soon gives an id to another process, which is then younger than the note."""

    def is_alive(note):
        with suppress(psutil.Error):
            process = psutil.Process(int(note.name))
            return (
                process.status() != psutil.STATUS_ZOMBIE and process.create_time() < note.stat().st_mtime + 2
            )
        return False

    notes = list(Path("pids").iterdir())
    assert len(notes) >= 2
    return wait_until(lambda: not any(map(is_alive, notes)), 20)


def start_in_its_own_terminal(*arguments):
    own = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"start_new_session": True}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*ARENA, *map(str, arguments)], encoding="utf-8", **pipes, **own)


def press_ctrl_c(process):
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], input=b"", check=True)
    else:
        process.send_signal(signal.SIGINT)


def games_in(file):
    with suppress(sqlite3.Error):
        if Path(file).exists():
            with closing(sqlite3.connect(file)) as database:
                return database.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0
