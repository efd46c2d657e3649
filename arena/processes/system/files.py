"""Files and terminals, where Windows sees them otherwise."""

import os
import sys

from arena.processes.system import IS_WINDOWS

TERMINAL = "CONIN$" if IS_WINDOWS else "/dev/tty"

_JUNCTION = 0xA0000003


def is_link(entry: os.DirEntry[str]) -> bool:
    """Python takes a junction for a plain folder, though it leads elsewhere as a link does."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION:
        return True
    return entry.is_symlink()


def has_run_bit(path: str | os.PathLike[str]) -> bool:
    return not IS_WINDOWS and os.access(path, os.X_OK)


def is_terminal(descriptor: int) -> bool:
    """On Windows, `isatty` says so of NUL too."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return os.isatty(descriptor)
