"""One command of a build, run to its end within a time limit."""

import errno
import os
import re
import subprocess
import tempfile
from pathlib import Path

import trio

from arena.building.launching import BUILD_MEMORY_BYTES
from arena.building.trees import walk
from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.system.children import Family, family_options
from arena.processes.system.endings import ending_of, is_violent
from arena.processes.system.programs import for_popen
from arena.processes.system.room import Room
from arena.submissions.decoding import decode
from arena.submissions.errors import BotUnusable
from arena.text import printable, printable_lines, shorten

BUILD_SECONDS = 600.0
_KEPT_BYTES = 256 * 1024
_SHOWN_LINES = 15
_DRAIN_SECONDS = 0.5
_SECONDS_BETWEEN_LOOKS = 0.1


class BuildFailed(BotUnusable):
    """It ended by itself, having reported so many `errors`."""

    errors = 0


async def run_build_step(launch: Launch, *, doing: str) -> None:
    """Raise BotUnusable with the first errors if it fails. `doing` names the step, as in "the build"."""
    output, room = bytearray(), Room(launch.cwd, Path(launch.env.get("TMPDIR") or tempfile.gettempdir()))
    status = await _run(launch, output, room)
    sizes = (entry.stat(follow_symlinks=False).st_size for _, entry in walk(launch.cwd))
    if shortage := room.shortage(status, bytes(output), sizes):
        mend = "raise `ulimit -f`" if shortage == errno.EFBIG else "free some room there"
        place = printable(str(room.tightest))
        raise ArenaError(
            f"{doing} ran out of room in {place}: {os.strerror(shortage)}; {mend}, and run again"
        )
    if status is None:
        raise BotUnusable("\n".join([f"{doing} took more than {BUILD_SECONDS:g} s", *_first_errors(output)]))
    if status:
        outcome = ending_of(status) if is_violent(status) else f"failed with status {status}"
        failure = BuildFailed("\n".join([f"{doing} {outcome}", *_first_errors(output)]))
        # A compiler that is too old for a flag has said nothing of the program.
        failure.errors = _KEPT_BYTES if b"-std=" in output[:200] else output.count(b"error")
        raise failure


async def _run(launch: Launch, output: bytearray, room: Room) -> int | None:
    """The exit status, or None if time ran out."""
    options = family_options(launch.env)
    process = await trio.lowlevel.open_process(
        for_popen(launch.command),
        cwd=launch.cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **options,
    )
    family = Family(process.pid, options, BUILD_MEMORY_BYTES)
    assert process.stdout is not None
    status = None
    async with process.stdout, trio.open_nursery() as nursery:
        nursery.start_soon(_collect, process.stdout, output)
        try:
            with trio.move_on_after(BUILD_SECONDS):
                while status is None:
                    room.look()
                    with trio.move_on_after(_SECONDS_BETWEEN_LOOKS):
                        status = await process.wait()
        finally:
            family.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
        nursery.cancel_scope.deadline = trio.current_time() + _DRAIN_SECONDS
    return status


async def _collect(stream: trio.abc.ReceiveStream, output: bytearray) -> None:
    async for chunk in stream:
        output += chunk
        # The first errors are the ones to show, and the last tell of a full disk.
        del output[_KEPT_BYTES:-_KEPT_BYTES]


def _first_errors(output: bytearray) -> list[str]:
    """The output from its first error on, past any warnings and progress before it."""
    text = re.sub(r"\x1b\[[\d;]*[mK]", "", decode(bytes(output)))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("Picked up JAVA")]
    first = next(
        (at for at, line in enumerate(lines) if re.search(r"(?i)\berror(\[\w+\]| [A-Z]+\d+)?:", line)), 0
    )
    start = max(0, min(first, len(lines) - _SHOWN_LINES))
    return [shorten(printable_lines(line), 200) for line in lines[start : start + _SHOWN_LINES]]
