"""What a check finds."""

from dataclasses import dataclass, field

from arena.check.situations import Situation
from arena.protocol.faults import Fault
from arena.tractor.requests import Request


@dataclass
class Failure:
    """`requests` are all that the process was sent, and `output` what it wrote after the last of them.

    `held_back` came out only once its input had ended. `stale` means that a fresh process does not fail.
    """

    situations: set[Situation]
    fault: Fault
    requests: list[Request] = field(default_factory=list)
    output: bytes = b""
    stderr: bytes = b""
    held_back: bytes = b""
    stale: bool = False


@dataclass
class Findings:
    """A situation that is in none of `passed`, `warnings` and `failure` was not reached."""

    passed: set[Situation] = field(default_factory=set)
    warnings: dict[Situation, str] = field(default_factory=dict)
    failure: Failure | None = None
    build_problem: str | None = None
    games: int = 0
    start_seconds: float = 0.0
    move_seconds: list[float] = field(default_factory=list)
    cpu_seconds: float | None = None

    @property
    def failed(self) -> bool:
        return self.failure is not None or self.build_problem is not None
