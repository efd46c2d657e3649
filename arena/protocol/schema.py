"""The protocol's JSON Schema, made from the models and left open where later releases may add."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaValue

from arena.protocol.reply_model import Reply
from arena.protocol.requests import AnyRequest, Request
from arena.tractor.cards import PACK
from arena.tractor.view import PROTOCOL_VERSION


def protocol_schema() -> JsonSchemaValue:
    definitions: JsonSchemaValue = TypeAdapter(Request | Reply).json_schema()["$defs"]
    any_event = {"type": "object"}
    any_request = AnyRequest.model_json_schema()
    del any_request["$defs"]
    definitions["Event"] = _open_union(definitions, "Event", any_event)
    definitions["Request"] = _open_union(definitions, "Request", any_request)
    definitions = _with_shared_parts(definitions)
    definitions["Card"] = {"type": "string", "enum": list(PACK)}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of the Tractor Arena protocol, version {PROTOCOL_VERSION}",
        "anyOf": [_reference("Request"), _reference("Reply")],
        "$defs": dict(sorted(definitions.items())),
    }


def _open_union(definitions: JsonSchemaValue, suffix: str, common: JsonSchemaValue) -> JsonSchemaValue:
    """Any of the known types, or a message of another type that has the fields common to all."""
    known = {
        name: model["properties"]["type"]["const"]
        for name, model in definitions.items()
        if name.endswith(suffix)
    }
    unknown = {
        **common,
        "title": f"Unknown{suffix}",
        "properties": {
            **common.get("properties", {}),
            "type": {"type": "string", "not": {"enum": [*known.values()]}},
        },
        "required": [*common.get("required", []), "type"],
    }
    return {"anyOf": [*map(_reference, known), unknown]}


def _with_shared_parts(node: Any) -> Any:
    """Pydantic spells out the cards, and the closed union of events, wherever they are used."""
    if isinstance(node, list):
        return list(map(_with_shared_parts, node))
    if not isinstance(node, dict):
        return node
    if node.get("enum") == list(PACK):
        return _reference("Card")
    if "discriminator" in node:
        return _reference("Event")
    return {key: _with_shared_parts(value) for key, value in node.items()}


def _reference(name: str) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{name}"}
