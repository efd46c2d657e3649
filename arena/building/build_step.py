"""One command of a build, run to its end within a time limit."""

import re
import subprocess

import trio

from arena.processes.launch import Launch
from arena.processes.system.family import Family, adopt_orphans, marked
from arena.submissions.errors import BotUnusable
from arena.text import printable_lines, shorten

BUILD_SECONDS = 600.0
_KEPT_BYTES = 256 * 1024
_SHOWN_LINES = 15
_DRAIN_SECONDS = 0.5


async def run_build_step(launch: Launch, *, doing: str) -> None:
    """Raise BotUnusable with the first errors if it fails. `doing` names the step, as in "the build"."""
    output = bytearray()
    status = await _run(launch, output)
    if status != 0:
        outcome = f"took more than {BUILD_SECONDS:g} s" if status is None else f"failed with status {status}"
        raise BotUnusable("\n".join([f"{doing} {outcome}", *_first_errors(output)]))


async def _run(launch: Launch, output: bytearray) -> int | None:
    """The exit status, or None if time ran out."""
    env = marked(launch.env)
    process = await trio.lowlevel.open_process(
        launch.command,
        cwd=launch.cwd,
        env=env,
        preexec_fn=adopt_orphans,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    family = Family(process.pid, env)
    assert process.stdout is not None
    status = None
    async with process.stdout, trio.open_nursery() as nursery:
        nursery.start_soon(_collect, process.stdout, output)
        try:
            with trio.move_on_after(BUILD_SECONDS):
                status = await process.wait()
        finally:
            family.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
        nursery.cancel_scope.deadline = trio.current_time() + _DRAIN_SECONDS
    return status


async def _collect(stream: trio.abc.ReceiveStream, output: bytearray) -> None:
    async for chunk in stream:
        output += chunk[: _KEPT_BYTES - len(output)]


def _first_errors(output: bytearray) -> list[str]:
    """The output from its first error on, past any warnings and progress before it."""
    text = re.sub(r"\x1b\[[\d;]*[mK]", "", output.decode(errors="replace"))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("Picked up JAVA")]
    first = next((at for at, line in enumerate(lines) if re.search(r"(?i)\berror(\[\w+\])?:", line)), 0)
    start = max(0, min(first, len(lines) - _SHOWN_LINES))
    return [shorten(printable_lines(line), 200) for line in lines[start : start + _SHOWN_LINES]]
