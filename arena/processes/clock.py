"""Timing a slow reply so that a bot pays neither for a late arena nor for a busy machine.

Time is charged in laps. A lap never costs more than was planned, however late the arena wakes. A lap that
ends with the bot wanting a core costs only the CPU time that the bot got in it.
"""

from time import perf_counter

from arena.processes.system.usage import sessions, usage_of

_SHORTEST_LAP, _LONGEST_LAP = 0.005, 0.1
_TIMER_SLACK = 0.002
# A bot that never gets a core, by its own doing or not, still runs out of time in the end.
_LEAST_SHARE_CHARGED = 0.04


class Stopwatch:
    def __init__(self, session: int, allowed: float, already_spent: float) -> None:
        self._session = session
        self._allowed = allowed
        self._spent = already_spent
        self._cpu_seconds: float | None = None
        self._full_lap = min(max(allowed / 10, _SHORTEST_LAP), _LONGEST_LAP)
        self._begin_lap(_SHORTEST_LAP * 2)

    @property
    def expired(self) -> bool:
        return self._spent >= self._allowed

    def left_in_lap(self) -> float:
        return max(0.0, self._lap - (perf_counter() - self._lap_began))

    def update(self) -> None:
        """Charge the lap, if it is over, and begin the next."""
        elapsed = perf_counter() - self._lap_began
        if elapsed < self._lap:
            return
        charge = min(elapsed, self._lap + _TIMER_SLACK)
        usage = usage_of(sessions().get(self._session, ()))
        if usage.runnable:
            # The first lap has no earlier reading. It is short, so that taking it in full does little harm.
            cpu_used = usage.cpu_seconds - (self._cpu_seconds or 0.0)
            charge = min(charge, max(cpu_used, charge * _LEAST_SHARE_CHARGED))
        self._cpu_seconds = usage.cpu_seconds
        self._spent += charge
        self._begin_lap(self._full_lap)

    def stop(self) -> float:
        """The time charged for a reply that has come."""
        return min(self._spent + min(perf_counter() - self._lap_began, self._lap), self._allowed)

    def _begin_lap(self, length: float) -> None:
        self._lap = max(min(length, self._full_lap, self._allowed - self._spent), 0.001)
        self._lap_began = perf_counter()
