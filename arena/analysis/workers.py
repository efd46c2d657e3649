"""Processes for plain computation, awaited from Trio."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

import trio

from arena.errors import ArenaError
from arena.processes.system import IS_WINDOWS

_MOST_ON_WINDOWS = 61

Result = TypeVar("Result")


class Workers(ProcessPoolExecutor):
    def __init__(self, count: int) -> None:
        # Keeps the current folder, which may hold somebody's random.py, off their import path.
        os.environ["PYTHONSAFEPATH"] = "1"
        count = min(count, _MOST_ON_WINDOWS) if IS_WINDOWS else count
        super().__init__(count, multiprocessing.get_context("spawn"), _follow_the_arena)

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        try:
            future = self.submit(function, *arguments)
            try:
                return await trio.to_thread.run_sync(future.result, abandon_on_cancel=True)
            finally:
                future.cancel()
        except BrokenExecutor:
            raise ArenaError("a worker was killed: free some memory, or use fewer --jobs") from None


def _follow_the_arena() -> None:
    """Ctrl-C is the arena's to handle, and a worker ends with it however it dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
