"""Microsoft's compiler, where it stands in for `cc` and `c++`."""

import functools
import os
import re
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

from arena.processes.launch import Command

STACK_BYTES = 8 << 20

_ALWAYS = ("/nologo", "/EHsc", "/utf-8", "/Zc:__cplusplus", "/D_CRT_SECURE_NO_WARNINGS", f"/F{STACK_BYTES}")
_SAME_MEANING = {"-g": "/Zi", "-shared": "/LD", "-c": "/c", "-w": "/w"}
_SAME_MEANING |= dict.fromkeys(("-O", "-O1", "-O2", "-O3", "-Ofast"), "/O2")
_SETTINGS_SCRIPT = r"VC\Auxiliary\Build\vcvarsall.bat"
_NEEDED = ("PATH", "INCLUDE", "LIB", "LIBPATH")
_SECONDS_TO_ANSWER = 60


def from_gcc(arguments: Command) -> Command:
    """The flags that have no counterpart, such as -lm and -Wall, are dropped."""
    translated, source_flag, words = list(_ALWAYS), "", iter(arguments)
    for word in words:
        if word in ("-o", "-x", "-I", "-D"):
            word += next(words, "")
        if word in _SAME_MEANING:
            translated.append(_SAME_MEANING[word])
        elif word.startswith("-o"):
            translated.append(f"/Fe{word[2:]}")
        elif word.startswith("-x"):
            source_flag = {"-xc": "/Tc", "-xc++": "/Tp"}.get(word, "")
        elif word.startswith(("-I", "-D")):
            translated.append(f"/{word[1:]}")
        elif standard := re.fullmatch(r"-std=(?:c|gnu)\+\+(\w+)", word):
            translated.append(f"/std:c++{'20' if standard[1].startswith('2') else '17'}")
        elif not word.startswith("-"):
            translated.append(source_flag + word)
    return tuple(translated)


@functools.cache
def variables() -> dict[str, str]:
    """What Visual Studio's developer prompt would set, or nothing if it has no compiler."""
    finder = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "Microsoft Visual Studio/Installer/vswhere.exe")
    with suppress(OSError, subprocess.SubprocessError):
        found = _output_of([str(finder), "-products", "*", "-sort", "-utf8", "-find", _SETTINGS_SCRIPT])
        for script in found.decode("utf-8-sig", "replace").splitlines()[:1]:
            machine = "arm64" if "arm64" in sysconfig.get_platform() else "x64"
            cmd = os.environ.get("COMSPEC", "cmd.exe")
            # With /u it writes UTF-16, whatever the code page.
            listing = _output_of(f'"{cmd}" /d /u /c call "{script}" {machine} >nul && set')
            pairs = (line.partition("=") for line in listing.decode("utf-16-le", "replace").splitlines())
            return {name.upper(): value for name, _, value in pairs if name.upper() in _NEEDED}
    return {}


def _output_of(command: str | list[str]) -> bytes:
    return subprocess.run(command, input=b"", capture_output=True, timeout=_SECONDS_TO_ANSWER).stdout
