"""The one exception that reaches users."""

import errno


class ArenaError(Exception):
    """Bad usage or input. The message is one line that names the cause and the mend; the exit status is 2."""


def lacks_room(error: OSError) -> bool:
    """A full disk, or a limit on the size of files: the machine's trouble, and no bot's."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def first_of(group: BaseException) -> BaseException:
    """Trio wraps an error in a group for each nursery that it leaves."""
    while isinstance(group, BaseExceptionGroup):
        group = group.exceptions[0]
    return group


def stop_if_out_of_room(error: Exception, doing: str) -> None:
    """Any other failure with one hand-in excludes only that one."""
    if isinstance(error, OSError) and lacks_room(error):
        raise ArenaError(f"cannot {doing}: {error.strerror}; free some room in TMPDIR") from None
