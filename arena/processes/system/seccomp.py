"""A filter of system calls, so that sandboxes cannot signal by locking or watching a file they share."""

import errno
import functools
import os
import struct
import sys
from typing import NamedTuple


class _Calls(NamedTuple):
    flock: int
    fcntl: tuple[int, ...]
    watching: tuple[int, ...]  # inotify_add_watch and fanotify_init


# By AUDIT_ARCH: x86-64, i386, AArch64 and ARM. A 64-bit process may make the calls of 32 bits too.
_CALLS = {
    0xC000003E: _Calls(73, (72,), (254, 300)),
    0x40000003: _Calls(143, (55, 221), (292, 338)),
    0xC00000B7: _Calls(32, (25,), (27, 262)),
    0x40000028: _Calls(143, (55, 221), (317, 367)),
}
# F_SETLK and F_SETLKW, with their 64-bit and open-file forms; F_SETLEASE; F_NOTIFY.
_LOCKING_COMMANDS = (6, 7, 13, 14, 37, 38, 1024, 1026)
_WITHOUT_X32_BIT = 0xBFFFFFFF

_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER, _ARCH, _SECOND_ARGUMENT = 0, 4, 24
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
# A lock seems to be granted, since SQLite and the JVM take them as a matter of course.
_PRETEND = _ERRNO | 0


def _step(code: int, value: int, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, 0, skip_if_not, value)


def _when(value: int, *steps: bytes) -> bytes:
    body = b"".join(steps)
    return _step(_IF_EQUAL, value, len(body) // 8) + body


def _program() -> bytes:
    allow, pretend, refuse = (_step(_RETURN, action) for action in (_ALLOW, _PRETEND, _ERRNO | errno.ENOSPC))
    fcntl = [
        _step(_LOAD, _SECOND_ARGUMENT),
        *(_when(command, pretend) for command in _LOCKING_COMMANDS),
        allow,
    ]
    by_arch = (
        _when(
            arch,
            _step(_LOAD, _NUMBER),
            _step(_AND, _WITHOUT_X32_BIT),
            _when(calls.flock, pretend),
            *(_when(number, refuse) for number in calls.watching),
            *(_when(number, *fcntl) for number in calls.fcntl),
            allow,
        )
        for arch, calls in _CALLS.items()
    )
    return b"".join([_step(_LOAD, _ARCH), *by_arch, allow])


@functools.cache
def filter_file() -> str:
    """A path to the filter, as bubblewrap reads it, for as long as this process lives."""
    if sys.platform != "linux":
        raise NotImplementedError("only Linux has a sandbox")
    descriptor = os.memfd_create("seccomp")
    os.write(descriptor, _program())
    return f"/proc/{os.getpid()}/fd/{descriptor}"
