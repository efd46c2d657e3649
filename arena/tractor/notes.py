"""Bots' notes, which join a game's events only once it is over: until then they would reach other bots."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from arena.tractor.events import Event


def add_notes(events: list[Event], notes: Mapping[int, str]) -> None:
    """`notes` are by the index of their move. That event is replaced, since requests may still hold it."""
    for index, note in notes.items():
        move = events[index]
        assert move["type"] in ("declare", "bury", "play")
        events[index] = noted = move.copy()
        noted["note"] = note
