"""How a program is to be started."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

Command = tuple[str, ...]


@dataclass(frozen=True)
class Confinement:
    """What every bot of a run is held to. `memory` is in bytes; `threads` is a bot's share of the cores.

    `hidden` lists the results file and the hand_ins' paths. The sandbox shows none of them but the bot's own,
    even where they lie inside a folder that it does show. They need not exist yet.
    `wheels` is a folder from which every `requirements.txt` is installed.
    """

    sandbox: bool = False
    memory: int | None = None
    threads: int = 1
    hidden: tuple[Path, ...] = ()
    wheels: Path | None = None


@dataclass(frozen=True)
class Launch:
    """All that starting one process of a built bot takes, confinement included. `env` is complete.

    `params` go into each `start`, so one process can serve launches that differ only in them.
    """

    command: tuple[str, ...]
    cwd: Path
    env: Mapping[str, str]
    params: Mapping[str, object] = field(default_factory=dict, compare=False)
