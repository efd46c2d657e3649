"""A command made ready to start: its program found, its environment set, its memory and its view limited."""

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path

from arena.building.cache import cache_folder
from arena.building.toolchains import COMPILERS, INTERPRETERS, Tool, installed_tools, require_tool
from arena.processes.launch import Command, Confinement, Launch
from arena.processes.system.memory import within_data_limit
from arena.processes.system.programs import is_python, path_list, plain_form, program_at, startable
from arena.processes.system.sandbox import sandbox_prefix
from arena.submissions.errors import BotUnusable
from arena.submissions.manifest import Manifest
from arena.text import printable

BUILD_MEMORY_BYTES = 4 << 30
# Headers that GCC's library has and others lack.
HEADERS = Path(__file__).with_name("include")

_THREAD_VARIABLES = (
    *(
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS",
        "NUMEXPR_NUM_THREADS",
    ),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "RAYON_NUM_THREADS"),
    "GOMAXPROCS",
)
# A fixed hash seed keeps the order of sets, and so a bot's play, the same for the same run seed.
_PYTHON_VARIABLES = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
# Were these inherited, a bot that forgets to flush, say, would work on some machines only.
_NOT_INHERITED: tuple[str, ...] = ("PYTHONUNBUFFERED", "PYTHONSAFEPATH", "PYTHONINSPECT", "PYTHONPATH")
# Dask's nanny sets these for its worker. The first makes a NumPy loop several times slower.
_NOT_INHERITED += ("MALLOC_TRIM_THRESHOLD_", "DASK_INTERNAL_INHERIT_CONFIG")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_SANDBOX_VARIABLES = {
    "PATH": ":".join(_SYSTEM_PATH),
    "HOME": "/tmp",
    "TMPDIR": "/tmp",
    "USER": "bot",
    "LANG": "C.UTF-8",
    # Fail at once, where these would retry the network.
    "CARGO_NET_OFFLINE": "true",
    "GOPROXY": "off",
}


@dataclass(frozen=True)
class Launcher:
    """Makes the launches of one bot and its builds.

    `handed_in` is its file or folder, and `shown` what it needs beyond its files and tools.
    """

    manifest: Manifest
    handed_in: Path
    confinement: Confinement
    python: Tool
    python_path: Path
    shown: tuple[Path, ...]

    def tools_for(self, command: Command) -> list[Tool]:
        """The programs of this machine that a command needs, the one that it starts first."""
        command = plain_form(command)
        if is_python(command[0]):
            return [self.python]
        if os.path.dirname(command[0]) and not os.path.isabs(command[0]):
            return []
        names = [command[0]]
        if command[:2] == ("sh", "-c"):
            called = re.findall(r"(?:^|[;&|])\s*([\w+]+)\s", " ".join(command[2:]))
            names += [name for name in called if name in INTERPRETERS + COMPILERS]
        return [require_tool(name) for name in names]

    def for_bot(self, command: Command, folder: Path, own: Path, bridge: Command) -> Launch:
        """`own` is the bot's folder or its one file. A `bridge` is started instead, and given the command."""
        memory = self.confinement.memory
        started, needed = self._resolve(command, folder)
        words = (*bridge, *started)
        if not self.confinement.sandbox:
            return self._in_the_open(words, folder, memory, needed)
        tools = [*self.tools_for(command), *installed_tools(INTERPRETERS)]
        return self._in_a_sandbox(words, folder, memory, tools, own, writable=False)

    def for_build(self, command: Command, folder: Path, own: Path) -> Launch:
        """`own` is the copy that is built, and `folder` that or one in it."""
        started, needed = self._resolve(command, folder)
        words = within_data_limit(started, BUILD_MEMORY_BYTES)
        if not self.confinement.sandbox:
            return self._in_the_open(words, folder, BUILD_MEMORY_BYTES, _with_our_headers(needed))
        tools = [*self.tools_for(command), *installed_tools(INTERPRETERS + COMPILERS)]
        return self._in_a_sandbox(words, folder, BUILD_MEMORY_BYTES, tools, own, writable=True)

    def _resolve(self, command: Command, folder: Path) -> tuple[Command, dict[str, str]]:
        """With its program's full path; and the variables that it needs in order to start."""
        command = tuple(map(_encodable, command))
        tools = self.tools_for(command)
        called, *arguments = plain_form(command)
        program = tools[0].program if tools else program_at(folder / called)
        if program is None:
            raise BotUnusable(f"has no file {printable(called)} to run; check `run` and `build` in bot.toml")
        return startable((str(program), *arguments), called, folder)

    def _in_the_open(
        self, command: Command, folder: Path, memory: int | None, needed: dict[str, str]
    ) -> Launch:
        env = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED} | needed
        path = f"{self.python.program.parent}{os.pathsep}{env.get('PATH', os.defpath)}"
        return Launch(command, folder, env | {"PATH": path, "PWD": str(folder)} | self._variables(memory))

    def _in_a_sandbox(
        self,
        command: Command,
        folder: Path,
        memory: int | None,
        tools: list[Tool],
        own: Path,
        *,
        writable: bool,
    ) -> Launch:
        tools = [self.python, *tools]
        homes = [str(tool.program.parent) for tool in tools]
        path = dict.fromkeys([*(home for home in homes if home not in _SYSTEM_PATH), *_SYSTEM_PATH])
        hidden = _real_paths(self.confinement.hidden) | {cache_folder()}
        runtimes = [place for tool in tools for place in tool.runtime if self._may_show(place, hidden)]
        hidden |= {earlier for above in (own, folder) if os.path.isdir(earlier := above / "arena-results")}
        prefix = sandbox_prefix(
            cwd=folder,
            shown=[*runtimes, *self.shown, *([] if writable else [own])],
            hidden=hidden,
            env={"PATH": ":".join(path)} | self._variables(memory),
            writable=own if writable else None,
            # Botzone's storage space.
            links={"/data": folder / "data"} if self.manifest.protocol == "botzone" else {},
        )
        return Launch((*prefix, *command), folder, dict(_SANDBOX_VARIABLES))

    def _may_show(self, runtime: Path, hidden: frozenset[Path]) -> bool:
        """A manifest must not get at others' files by naming them, or a link to them, as its interpreter."""
        real = runtime.resolve()
        if real.is_relative_to(self.handed_in):
            return True
        above = {runtime, *runtime.parents, real, *real.parents}
        return self.handed_in not in above and above.isdisjoint(hidden)

    def _variables(self, memory: int | None) -> dict[str, str]:
        env = _PYTHON_VARIABLES | dict.fromkeys(_THREAD_VARIABLES, str(self.confinement.threads))
        if memory is not None:
            env |= _heap_variables(memory, self.confinement.threads)
        if self.manifest.protocol == "botzone":
            env["USER"] = "root"  # As on Botzone. Its bots read a test file instead of stdin otherwise.
        chosen = {_encodable(name): _encodable(value) for name, value in self.manifest.env.items()}
        chosen |= {name: path_list(chosen[name]) for name in ("PYTHONPATH", "CLASSPATH") if name in chosen}
        python_path = os.pathsep.join(filter(None, (chosen.get("PYTHONPATH"), str(self.python_path))))
        return env | chosen | {"PYTHONPATH": python_path}


def _with_our_headers(needed: dict[str, str]) -> dict[str, str]:
    """GCC and Clang read the first variable, and MSVC the second."""
    env = {**os.environ, **needed}
    names = ["CPLUS_INCLUDE_PATH", *(["INCLUDE"] if "INCLUDE" in env else [])]
    return needed | {name: os.pathsep.join(filter(None, (env.get(name), str(HEADERS)))) for name in names}


@functools.lru_cache(maxsize=1)
def _real_paths(paths: tuple[Path, ...]) -> frozenset[Path]:
    return frozenset(Path(os.path.realpath(path)) for path in paths)


def _encodable(text: str) -> str:
    """What bot.toml says reaches the bot as UTF-8, where the arena's locale has no bytes for it."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return os.fsdecode(text.encode(errors="surrogateescape"))
    return text


def _heap_variables(memory: int, threads: int) -> dict[str, str]:
    """Collectors size their heaps by the machine's memory unless they are told of the limit."""
    heap_mib = max(8, (memory >> 20) * 3 // 4 - 64)
    # A JVM takes threads and tables for each processor, which a small limit has no room for.
    processors = max(1, min(threads, memory >> 27))
    return {
        "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={memory} -Xmx{heap_mib}m -XX:ActiveProcessorCount={processors}",
        "NODE_OPTIONS": f"--max-old-space-size={heap_mib}",
        "GOMEMLIMIT": f"{heap_mib}MiB",
    }
