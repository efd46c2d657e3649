"""What a submission becomes on its way to a running process."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entrant:
    """A submission under its name in this run. `path` is a source file, an executable, a folder or a zip."""

    name: str
    path: Path


@dataclass(frozen=True)
class Excluded:
    """A submission that does not play. `reason` may have several lines; the first stands by itself."""

    name: str
    reason: str


class BotUnusable(Exception):
    """The bot cannot be read, built or started. The message is the reason shown under the table."""


class ToolchainMissing(BotUnusable):
    """This machine lacks a program that the bot needs; another machine may have it."""
