"""The compiled core: built on first use, kept in the build cache, and called through its C interface."""

import ctypes
import hashlib
import json
import os
import sysconfig
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from subprocess import STDOUT

import numpy as np
import trio
from numpy.typing import NDArray

from arena.building.cache import open_cache
from arena.building.toolchains import require_tool
from arena.errors import ArenaError
from arena.processes.system import IS_WINDOWS
from arena.processes.system.programs import startable
from arena.rl.layout import ACTIONS
from arena.rl.step import Step
from arena.submissions.decoding import decode
from arena.submissions.errors import BotUnusable
from arena.submissions.examples import cpp_library
from arena.text import printable, shorten
from arena.tractor import Rules

SOURCES = Path(__file__).with_name("core")
_FLAGS = ("-std=c++17", "-O3", "-fPIC", "-shared", "-pthread", "-fvisibility=hidden")
_BUILT = "tractor-core.dll" if IS_WINDOWS else "tractor-core.so"


class NoCore(Exception):
    """Why the core cannot be had."""


@cache
def load_core() -> ctypes.CDLL:
    try:
        # In a thread of its own, since the caller may be running Trio already.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(trio.run, _build_and_load).result()
    except (ArenaError, BotUnusable, OSError) as error:
        raise NoCore(f"the compiled core {error}" if isinstance(error, BotUnusable) else str(error)) from None


def compile_command(compiler: str | Path, out: Path, *flags: str) -> list[str]:
    paths = [f"-I{cpp_library().parent}", "-o", str(out), str(SOURCES / "tables.cpp")]
    return [str(compiler), *_FLAGS, *flags, *paths]


async def _build_and_load() -> ctypes.CDLL:
    compiler = require_tool("c++")
    key = hashlib.sha256(repr((compiler.identity(), sysconfig.get_platform(), _FLAGS)).encode())
    for source in sorted([*SOURCES.glob("*.?pp"), *cpp_library().glob("*.hpp")]):
        key.update(source.read_bytes())

    async def fill(folder: Path) -> None:
        command, needed = startable(tuple(compile_command(compiler.program, folder / _BUILT)), "c++", folder)
        done = await trio.run_process(
            command, cwd=folder, env=os.environ | needed, capture_stdout=True, stderr=STDOUT, check=False
        )
        if done.returncode:
            said = shorten(printable(decode(done.stdout).strip()), 300)
            raise BotUnusable(f"needs a C++17 compiler, and {compiler.program} failed: {said}")

    with open_cache() as builds:
        return declared(await builds.entry("builds", key.hexdigest()[:32], fill) / _BUILT)


def declared(library: Path) -> ctypes.CDLL:
    """ctypes releases the GIL for each call."""
    core, pointer, number = ctypes.CDLL(str(library)), ctypes.c_void_p, ctypes.c_int64
    core.tractor_new.restype, core.tractor_new.argtypes = pointer, [number, ctypes.c_char_p, number]
    core.tractor_free.restype, core.tractor_free.argtypes = None, [pointer]
    core.tractor_reset.restype, core.tractor_reset.argtypes = None, [pointer] * 3
    core.tractor_step.restype, core.tractor_step.argtypes = number, [pointer] * 3
    core.tractor_allowed.restype, core.tractor_allowed.argtypes = ctypes.c_uint64, [pointer, number]
    return core


def _pointers(step: Step) -> ctypes.Array[ctypes.c_void_p]:
    return (ctypes.c_void_p * len(step))(*[array.ctypes.data for array in step])


class CompiledTables:
    """Answers as `PlainTables` does."""

    def __init__(self, core: ctypes.CDLL, n: int, rules: Rules, threads: int) -> None:
        self._core = core
        self._handle = core.tractor_new(n, json.dumps(rules.as_dict()).encode(), threads)
        if not self._handle:
            raise MemoryError(f"there is no memory for {n} tables")
        weakref.finalize(self, core.tractor_free, self._handle).atexit = False

    def reset(self, seeds: Sequence[int], step: Step) -> None:
        words = np.array(seeds, np.uint64)
        self._core.tractor_reset(self._handle, words.ctypes.data, _pointers(step))

    def step(self, actions: NDArray[np.int64], step: Step) -> int | None:
        refused: int = self._core.tractor_step(self._handle, actions.ctypes.data, _pointers(step))
        return None if refused < 0 else refused

    def allowed(self, index: int) -> NDArray[np.bool_]:
        bits = self._core.tractor_allowed(self._handle, index)
        return np.array([bits >> action & 1 for action in range(len(ACTIONS))], np.bool_)

    def __reduce__(self) -> str:
        raise TypeError(
            "a VectorEnv cannot be copied or pickled: make one in each process, with its own seed"
        )
