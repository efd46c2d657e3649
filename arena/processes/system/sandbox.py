"""The bubblewrap command that shows a bot its own files and its runtime, and nothing else."""

import functools
import glob
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.errors import ArenaError
from arena.processes.launch import Command
from arena.processes.system.seccomp import filter_file
from arena.text import printable

BOT_TEMP_BYTES = 256 << 20
BUILD_TEMP_BYTES = 2 << 30

_SYSTEM_PATTERNS = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/.java", "/etc/crypto-policies"),
)
_TRIAL_SECONDS = 30

Mount = tuple[Path, Command]


def require_sandbox() -> None:
    """Start a sandbox, and say what to install or enable if that fails."""
    if sys.platform != "linux":
        raise ArenaError(
            "--sandbox needs Linux, or WSL on Windows: run the arena there, or leave the flag out"
        )
    try:
        command = [*sandbox_prefix(cwd=Path("/"), shown=(), hidden=frozenset(), env={}), "/bin/sh", "-c", ":"]
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TRIAL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ArenaError(f"--sandbox cannot run bwrap ({error}); install bubblewrap again") from None
    if trial.returncode != 0:
        complaint = printable(trial.stderr.decode(errors="replace").strip().partition("\n")[0])
        raise ArenaError(
            f"--sandbox cannot start bubblewrap ({complaint}); allow unprivileged user namespaces: raise "
            "the sysctl user.max_user_namespaces, on Ubuntu give bwrap an AppArmor profile, "
            "or let the container use namespaces"
        )


def sandbox_prefix(
    *,
    cwd: Path,
    shown: Iterable[Path],
    hidden: frozenset[Path],
    env: Mapping[str, str],
    writable: Path | None = None,
    links: Mapping[str, Path] | None = None,
) -> Command:
    """The words to put before a command. `shown` is read-only; only a build has a `writable` folder.

    `hidden` paths, given with links resolved, stay out of sight even inside a folder that is shown.
    `env` is set inside. Were it bwrap's own environment, a bot's LD_PRELOAD would run outside the sandbox.
    """
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise ArenaError(
            "--sandbox needs bubblewrap, which is not on PATH; install it, as by `apt install bubblewrap`"
        )
    words = [os.path.abspath(bwrap), "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    if not writable:
        # The shell only opens the filter; a build needs its locks.
        words = ["/bin/sh", "-c", 'exec "$@" 9<"$0"', filter_file(), *words, "--seccomp", "9"]
    if _supports(bwrap, "--disable-userns"):
        words.append("--disable-userns")
    words += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        if _supports(bwrap, "--size"):
            words += ["--size", str(BUILD_TEMP_BYTES if writable else BOT_TEMP_BYTES)]
        words += ["--tmpfs", folder]
    shown = list(shown)
    words += _file_system(shown, hidden, writable)
    for place, target in (links or {}).items():
        words += _link(Path(place), target, [cwd, *shown])
    for name, value in env.items():
        words += ["--setenv", name, value]
    return (*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(cwd), "--")


@functools.cache
def _supports(bwrap: str, option: str) -> bool:
    usage = subprocess.run([bwrap, "--help"], capture_output=True, timeout=_TRIAL_SECONDS)
    return option.encode() in usage.stdout


def _file_system(shown: list[Path], hidden: frozenset[Path], writable: Path | None) -> list[str]:
    system = [Path(path) for pattern in _SYSTEM_PATTERNS for path in sorted(glob.glob(pattern))]
    roots = [path for path in dict.fromkeys([*system, *shown]) if os.path.exists(path)]
    mounts: list[Mount] = []
    veiled: list[Path] = []
    for root in roots:
        real = root.resolve()
        if root in system and root.is_symlink():
            mounts.append(_reproduce(root, root))
        elif not _shown_already(root, roots, hidden):
            mounts.append((root, ("--ro-bind", str(real), str(root))))
            inside = {path for path in hidden if str(path).startswith(f"{real}/")}
            for folder in sorted(
                {_nearest_folder(path) for path in inside if inside.isdisjoint(path.parents)}
            ):
                veiled.append(root / folder.relative_to(real))
                mounts += _veil(folder, veiled[-1], hidden)
    if writable:
        mounts.append((writable, ("--bind", str(writable), str(writable))))
    # A mount covers what is beneath it, so the outer ones go first.
    mounts.sort(key=lambda mount: len(mount[0].parts))
    mounts += [(folder, ("--remount-ro", str(folder))) for folder in veiled]
    return [word for _, words in mounts for word in words]


def _link(place: Path, target: Path, shown: list[Path]) -> list[str]:
    """A link is followed inside, so it shows nothing new. If the bots lie in its place, link what fits."""
    taken = {path.relative_to(place).parts[:1] for path in shown if path.is_relative_to(place)}
    if not taken:
        return ["--symlink", str(target), str(place)]
    names = (
        sorted(os.listdir(target)) if () not in taken and target.is_dir() and not target.is_symlink() else []
    )
    free = [name for name in names if (name,) not in taken]
    return [word for name in free for word in ("--symlink", str(target / name), str(place / name))]


def _shown_already(path: Path, roots: list[Path], hidden: frozenset[Path]) -> bool:
    """Whether the path can be reached from a folder above it that is shown."""
    for ancestor in (path, *path.parents):
        if ancestor != path and ancestor in roots:
            return True
        if ancestor in hidden:
            return False
    return False


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in path.parents if folder.is_dir())


def _veil(folder: Path, place: Path, hidden: frozenset[Path]) -> list[Mount]:
    """Cover a folder and put back what it holds now, less the hidden. What comes later is never seen."""
    names = [path.name for path in hidden if path.parent == folder]
    # SQLite keeps part of a database in files beside it.
    secret = {name + ending for name in names for ending in ("", "-wal", "-shm", "-journal")}
    kept = [name for name in sorted(os.listdir(folder)) if name not in secret]
    return [(place, ("--tmpfs", str(place))), *(_reproduce(folder / name, place / name) for name in kept)]


def _reproduce(path: Path, place: Path) -> Mount:
    if path.is_symlink():
        return place, ("--symlink", os.readlink(path), str(place))
    return place, ("--ro-bind-try", str(path), str(place))
