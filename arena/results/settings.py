"""What is fixed for the life of a results file."""

import json
import sqlite3
from dataclasses import dataclass, field
from typing import Any

from arena.referee.conditions import Conditions
from arena.results.files import SCHEMA_VERSION
from arena.tractor import Rules
from arena.tractor.timing import Clock

_FLAGS = {
    "move_time": "--move-time",
    "bank": "--bank",
    "start_time": "--start-time",
    "strikes": "--strikes",
    "sandbox": "--sandbox",
    "memory": "--memory",
    "partners": "--partners",
    "cards": "--cards",
}
_COMMANDS = {
    ("game", False): "arena tournament",
    ("deal", False): "arena tournament --deals",
    ("deal", True): "arena match",
}


@dataclass(frozen=True)
class Settings:
    conditions: Conditions
    seed: str = field(repr=False)
    sandbox: bool = False
    memory: int | None = None
    partners: str = "same"
    cards: str = "paired"
    is_match: bool = False
    # Whether the arena chose the seed, which format 1 did not say; and the format that the file was begun in.
    secret_seed: bool = False
    begun_in: int = SCHEMA_VERSION

    @property
    def whole_games(self) -> bool:
        return self.conditions.format == "game"

    @property
    def has_luck(self) -> bool:
        """In a single deal that both sides play, the luck of the cards cancels by itself."""
        return self.whole_games or self.cards == "fresh"

    @property
    def default_by(self) -> str:
        return "games" if self.begun_in == 1 else "deals"

    def as_dict(self) -> dict[str, Any]:
        conditions, clock = self.conditions, self.conditions.clock
        return {
            "format": conditions.format,
            "rules": conditions.rules.as_dict(),
            "move_time": clock.move,
            "bank": clock.bank,
            "start_time": clock.start,
            "strikes": conditions.strikes,
            "seed": self.seed,
            "sandbox": self.sandbox,
            "memory": self.memory,
            "partners": self.partners,
            "cards": self.cards,
            "is_match": self.is_match,
            "secret_seed": self.secret_seed,
            "begun_in": self.begun_in,
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Settings":
        clock = Clock(fields["move_time"], fields["bank"], fields["start_time"])
        conditions = Conditions(fields["format"], Rules.from_dict(fields["rules"]), clock, fields["strikes"])
        plain = ("seed", "sandbox", "memory", "partners", "cards", "secret_seed", "begun_in")
        is_match = fields.get("is_match", conditions.format == "deal")
        return cls(conditions, is_match=is_match, **{key: fields[key] for key in plain if key in fields})

    def differences(self, wanted: "Settings") -> list[str]:
        """How these, of a stored run, differ from the wanted ones. The seed is never spelled out."""
        old, new = self.as_dict(), wanted.as_dict()
        was, now = (_COMMANDS[each["format"], each["is_match"]] for each in (old, new))
        if was != now:
            return [f"`{was}`, not `{now}`"]
        found = [
            f"{flag} {_spell(old[key])}, not {_spell(new[key])}"
            for key, flag in _FLAGS.items()
            if old[key] != new[key]
        ]
        old_rules, new_rules = old["rules"], new["rules"]
        if keys := [key for key in old_rules if key != "name" and old_rules[key] != new_rules[key]]:
            found.append(f"--rules {old_rules['name']}, not {new_rules['name']} (see {', '.join(keys)})")
        if self.seed != wanted.seed:
            found.append("another --seed")
        return found


def read_settings(database: sqlite3.Connection) -> Settings:
    rows = database.execute("SELECT key, value FROM settings")
    return Settings.from_dict({key: json.loads(value) for key, value in rows})


def _spell(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
