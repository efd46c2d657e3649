"""The TypedDicts that mypy checks, held to the pydantic models that define the protocol."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest
from pydantic import BaseModel
from support import ROOT

from arena.judge.position_fields import PositionFields
from arena.judge.positions import Position
from arena.protocol import events, reply_model, requests
from arena.tractor import events as typed_events
from arena.tractor import requests as typed_requests

ONLY_IN_RECORDS = {
    typed_events.DealEvent: {"hands", "talon"},
    typed_events.DeclareEvent: {"note"},
    typed_events.BuryEvent: {"note"},
    typed_events.PlayEvent: {"note"},
}


def outline(annotation, field=""):
    """A type as JSON shows it, without its bounds. Only the tag of a union keeps its value."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return outline(parts[0])
    if origin is Literal:
        return parts if field in ("type", "kind") else type(parts[0])
    if origin in (Union, UnionType):
        return frozenset(map(outline, parts))
    if origin in (list, tuple, Sequence):
        return list, outline(parts[0])
    if origin in (Mapping, dict) or annotation is requests.RulesInForce:
        return dict
    if is_typeddict(annotation) or issubclass(annotation, BaseModel):
        return frozenset(fields_of(annotation).items())
    return annotation


def fields_of(message):
    """By name, each field's outline and whether it is required."""
    if not is_typeddict(message):
        fields = message.model_fields
        return {
            name: (outline(field.annotation, name), field.is_required()) for name, field in fields.items()
        }
    return {
        name: (outline(annotation, name), name in message.__required_keys__)
        for name, annotation in get_type_hints(message).items()
        if name not in ONLY_IN_RECORDS.get(message, ())
    }


def by_tag(union, tag):
    members = get_args(get_args(union)[0] if get_origin(union) is Annotated else union)
    return {fields[tag]: fields for fields in map(fields_of, members)}


@pytest.mark.parametrize(
    "typed, models, tag",
    [
        (typed_events.Event, events.Event, "type"),
        (typed_requests.Request, requests.Request, "type"),
        (PositionFields, Position, "kind"),
    ],
    ids=["events", "requests", "positions"],
)
def test_a_union_has_the_fields_of_its_models(typed, models, tag):
    assert by_tag(typed, tag) == by_tag(models, tag)


def test_a_reply_has_the_fields_of_its_model_but_leaves_out_a_null_note():
    assert fields_of(typed_requests.Reply) == fields_of(reply_model.Reply) | {"note": (str, False)}


USERS_BOT = """
from typing import Any

from arena.sdk import Bot, View
from arena.tractor import Game


class Mine(Bot):
    def start(self, request: dict[str, Any]) -> None:
        self.name: str = request["rules"]["name"]

    def observe(self, event: dict[str, Any]) -> None:
        self.seat: int = event["seat"]

    def play(self, view: View) -> list[str]:
        return list(view.request["trick"][0]["cards"])


points: int = Game(1).events[-1]["points"]
"""


def test_users_may_read_any_field_under_strict_mypy():
    Path("mine.py").write_text(USERS_BOT)
    command = [sys.executable, "-m", "mypy", "--strict", "mine.py"]
    done = subprocess.run(command, env={"MYPYPATH": str(ROOT)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
