"""A game as it is stored. Workers pack it, so that the one writer has little to do.

Nine events in ten are plain plays and tricks. These are written short, as "2THTH" and [winner, points].
"""

import json
import zlib
from dataclasses import dataclass
from itertools import chain

import orjson

from arena.referee.record import DealResult, PlayedGame, Summary
from arena.tractor.events import Event
from arena.tractor.record import Record

# The cards end to end, the rank and the starter: none in the first deal of a whole game.
Deck = tuple[str, str, int | None]


@dataclass
class PackedGame:
    summary: Summary
    record: bytes
    logs: dict[int, bytes]
    deals: list[DealResult]
    decks: list[Deck]


def pack(game: PlayedGame) -> PackedGame:
    fields = {**vars(game.record), "events": list(map(_shorten, game.record.events))}
    logs = {seat: zlib.compress(log) for seat, log in enumerate(game.logs) if log}
    record = zlib.compress(orjson.dumps(fields))
    return PackedGame(game.summary, record, logs, game.deals, decks_dealt(game.record))


def decks_dealt(record: Record) -> list[Deck]:
    """One for each deal that was begun; of a deal that was dealt again, the last."""
    last = {event["number"]: event for event in record.events if event["type"] == "deal"}
    return [
        ("".join(chain(*deal["hands"], deal["talon"])), deal["rank"], deal["starter"])
        for deal in last.values()
    ]


def unpack_record(packed: bytes) -> Record:
    fields = json.loads(zlib.decompress(packed))
    return Record(**{**fields, "events": list(map(_restore, fields["events"]))})


def _shorten(event: Event) -> object:
    if len(event) == 3:
        if event["type"] == "play":
            return "0123"[event["seat"]] + "".join(event["cards"])
        if event["type"] == "trick":
            return event["winner"], event["points"]
    return event


def _restore(stored: str | list[int] | Event) -> Event:
    if isinstance(stored, str):
        cards = [stored[start : start + 2] for start in range(1, len(stored), 2)]
        return {"type": "play", "seat": int(stored[0]), "cards": cards}
    if isinstance(stored, list):
        return {"type": "trick", "winner": stored[0], "points": stored[1]}
    return stored
