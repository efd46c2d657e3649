"""The numbers of bot.toml, as `weights.lead` and so on."""

from pathlib import Path
from types import SimpleNamespace

weights = SimpleNamespace()


def adopt(params: dict[str, float]) -> None:
    """The arena sends them. A game that is played in-process brings none, so then the file is read."""
    if params or not vars(weights):
        vars(weights).update(params or _from_file())


def _from_file() -> dict[str, float]:
    import tomllib

    entries = tomllib.loads(Path(__file__).with_name("bot.toml").read_text("utf-8"))["params"]
    return {key: entry["value"] if isinstance(entry, dict) else entry for key, entry in entries.items()}
