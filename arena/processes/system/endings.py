"""An exit status in words."""

import signal

_SIGNALLED = 128


def signal_in(status: int) -> int | None:
    """Shells and bubblewrap pass on a child's death by a signal as a status of 128 more."""
    number = -status if status < 0 else status - _SIGNALLED
    return number if status < 0 or 0 < number < 32 else None


def ending_of(status: int) -> str:
    number = signal_in(status)
    if number is None:
        return f"exited with status {status}"
    return f"was killed by signal {number} ({signal.strsignal(number)})"
