"""Why a bot does not play."""

from dataclasses import dataclass
from pathlib import Path


class BotUnusable(Exception):
    """The bot cannot be read, built or started. The message is the reason shown under the table."""


class ToolchainMissing(BotUnusable):
    """This machine lacks a program that the bot needs; another machine may have it."""


class BrokenManifest(BotUnusable):
    """Its `bot.toml` cannot be read."""


@dataclass(frozen=True)
class Excluded:
    """A hand-in that does not play. `reason` may have several lines; the first stands by itself."""

    name: str
    reason: str


@dataclass(frozen=True)
class PassedOver:
    """What lies in a folder of bots and is nobody's hand-in."""

    path: Path
    reason: str
