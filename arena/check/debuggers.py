"""A compiled bot under a debugger. Its requests come from a file, so that the terminal is free."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.system import shell
from arena.processes.system.children import helper_options
from arena.processes.system.files import TERMINAL, is_terminal
from arena.submissions.hand_in import HandIn

# On Windows, -attach would mean shared memory.
_BY_SOCKET = "com.sun.jdi.SocketAttach:hostname=127.0.0.1"
_WAIT_FOR_JDB = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0"


def for_debugger(hand_in: HandIn) -> HandIn:
    """A `build` of the bot's own is left as it is."""
    reading = hand_in.reading
    if reading.manifest.protocol == "botzone":
        raise ArenaError(f"{hand_in.name} speaks Botzone's protocol, which --debug cannot give it")
    if reading.language in ("python", "javascript", "shell"):
        raise ArenaError(f"--debug is for compiled bots; for {reading.language}, see docs/debugging.md")
    if is_terminal(0):
        raise ArenaError("--debug needs requests: arena transcript --game N --seat S | arena run BOT --debug")
    compilation = reading.compilation and replace(reading.compilation, for_debugger=True)
    return replace(hand_in, reading=replace(reading, compilation=compilation))


def run_debugger(hand_in: HandIn, launch: Launch) -> int:
    """On a terminal it waits for commands. Elsewhere it runs the bot, and prints the stack of a crash."""
    with ExitStack() as stack:
        requests = Path(stack.enter_context(tempfile.TemporaryDirectory()), "requests.jsonl")
        requests.write_bytes(sys.stdin.buffer.read())
        terminal = None
        if is_terminal(1):
            with suppress(OSError):
                terminal = stack.enter_context(open(TERMINAL, "rb"))
                # Ctrl-C is for the debugger.
                signal.signal(signal.SIGINT, lambda *_: None)
        if Path(launch.command[0]).stem.lower() == "java":
            return _run_java(launch, requests, terminal)
        if hand_in.reading.manifest.build:
            print("Its own `build` is used: that needs -g for line numbers.", file=sys.stderr)
        if terminal:
            print("Set breakpoints, such as `b main.cpp:30`, then type `run`.", file=sys.stderr, flush=True)
        command = _native_command(launch, requests, interactive=terminal is not None)
        return subprocess.call(command, cwd=launch.cwd, env=launch.env, stdin=terminal or subprocess.DEVNULL)


def _native_command(launch: Launch, requests: Path, *, interactive: bool) -> list[str]:
    program, *arguments = launch.command
    if gdb := shutil.which("gdb"):
        steps = [f"set args {shell.join(arguments)} < {shell.quote(str(requests))}"]
        # A panic in Rust or Go ends the program without a signal.
        steps += ["set breakpoint pending on"]
        names = {".rs": "rust_panic", ".go": "runtime.fatalpanic"}
        steps += [f"break {name}" for suffix, name in names.items() if any(launch.cwd.rglob(f"*{suffix}"))]
        steps += [] if interactive else ["run", "python if gdb.selected_thread(): gdb.execute('backtrace')"]
        start = [gdb, "--quiet", *([] if interactive else ["--batch"]), f"--directory={launch.cwd}"]
        # Go's and Rust's printers for their values, of which it would otherwise complain at length.
        start += ["--init-eval-command=set auto-load safe-path /"]
        return [*start, *(f"--eval-command={step}" for step in steps), program]
    if lldb := shutil.which("lldb"):
        start = [lldb, "-o", f"settings set target.input-path {shell.quote(str(requests))}"]
        batch = [] if interactive else ["--batch", "-o", "run", "-k", "bt", "-k", "quit"]
        return [*start, *batch, "--", *launch.command]
    raise ArenaError("--debug needs gdb or lldb, and neither is on PATH: install one")


def _run_java(launch: Launch, requests: Path, terminal: IO[bytes] | None) -> int:
    java, *arguments = launch.command
    jdb = shutil.which("jdb", path=os.path.dirname(os.path.realpath(java))) or shutil.which("jdb")
    if terminal and not jdb:
        raise ArenaError("--debug needs jdb, which comes with the JDK, and it is not on PATH")
    with requests.open("rb") as lines:
        if not terminal or not jdb:
            return subprocess.call(launch.command, cwd=launch.cwd, env=launch.env, stdin=lines)
        waiting = [java, _WAIT_FOR_JDB, *arguments]
        with subprocess.Popen(
            waiting,
            cwd=launch.cwd,
            env=launch.env,
            stdin=lines,
            stdout=subprocess.PIPE,
            **helper_options(),
        ) as bot:
            assert bot.stdout is not None
            try:
                port = re.search(rb"(\d+)\s*$", bot.stdout.readline())
                if port is None:
                    raise ArenaError("this Java cannot wait for a debugger: install a whole JDK")
                threading.Thread(target=_show, args=(bot.stdout,), daemon=True).start()
                print(
                    "Set breakpoints, such as `stop at Main:30`, then type `cont`.",
                    file=sys.stderr,
                    flush=True,
                )
                attach = ["-connect", f"{_BY_SOCKET},port={int(port[1])}", "-sourcepath", f".{os.pathsep}src"]
                return subprocess.call([jdb, *attach], cwd=launch.cwd, stdin=terminal)
            finally:
                bot.kill()


def _show(replies: IO[bytes]) -> None:
    with suppress(OSError, ValueError):
        for line in replies:
            os.write(1, line)
