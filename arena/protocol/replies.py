"""From the bytes on a bot's stdout to its replies."""

import codecs
import json
from collections import deque
from collections.abc import Callable
from typing import Any

from pydantic import ConfigDict, ValidationError

from arena.protocol.faults import Fault, quote
from arena.protocol.fields import CardList, Message
from arena.text import shorten
from arena.tractor.cards import PACK

LONGEST_LINE = 1 << 20


class Reply(Message):
    """The request's `id`, the cards chosen, and optionally a note that is kept for replays."""

    model_config = ConfigDict(defer_build=False)

    id: int
    cards: CardList
    note: str | None = None


_validate_json = Reply.__pydantic_validator__.validate_json


def read_reply(line: bytes) -> Reply | None:
    """None for a line that is no reply, such as a debug print. A reply with bad contents is a `Fault`."""
    try:
        reply: Reply = _validate_json(line)
    except ValidationError:
        return _read_leniently(line)
    return reply


def _read_leniently(line: bytes) -> Reply | None:
    # A byte-order mark, or a note in another encoding or cut inside an emoji, should not cost a game.
    text = line.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    try:
        fields = json.loads(text) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return None
    if "id" not in fields or "cards" not in fields:
        return None
    if isinstance(fields.get("note"), str):
        fields["note"] = fields["note"].encode(errors="replace").decode()
    try:
        return Reply.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Fault(
            "malformed", f"sent {quote(line)}: {_explain(problem['loc'], problem['input'])}"
        ) from None


def _explain(location: tuple[int | str, ...], value: Any) -> str:
    if location == ("id",):
        return "`id` must be the request's id, as a whole number"
    if location == ("note",):
        return "`note` must be a string"
    if location == ("cards",) or not isinstance(value, str):
        return '`cards` must be a list of strings, such as ["TH", "TH"]'
    meant = value.upper().replace("10", "T")
    hint = (
        f"write {meant}" if meant in PACK else "a card is a rank 2-9, T, J, Q, K, A and a suit, or BJ or RJ"
    )
    return f"{shorten(value, 20)!r} is no card: {hint}"


class ReplyReader:
    """Splits a stream into lines, within a cap, and picks the replies out of them."""

    def __init__(self, on_stray: Callable[[bytes], None]) -> None:
        self._on_stray = on_stray
        self._lines: deque[bytes] = deque()
        self._unfinished = b""
        self._skipping_long_line = False
        # A request that was faulted for a line that may not have been its reply, which can then still come.
        self._abandoned_id: int | None = None
        self._last_stray = b""
        self.last_reply_line = b""

    def feed(self, chunk: bytes) -> None:
        if self._skipping_long_line:
            _, line_end, chunk = chunk.partition(b"\n")
            self._skipping_long_line = not line_end
        self._lines += (self._unfinished + chunk).split(b"\n")
        self._unfinished = self._lines.pop()
        if len(self._unfinished) > LONGEST_LINE:
            self._lines.append(self._unfinished)
            self._unfinished, self._skipping_long_line = b"", True

    def take(self, request_id: int) -> Reply | None:
        """The reply to this request, or None if it has not come yet."""
        while self._lines:
            line = self._lines.popleft()
            if len(line) > LONGEST_LINE:
                self._abandoned_id = request_id
                raise Fault("malformed", f"sent a line of more than 1 MiB, beginning {quote(line)}")
            earlier_reply_line, self.last_reply_line = self.last_reply_line, line
            reply = read_reply(line)
            if reply is not None and reply.id == request_id:
                self._last_stray, self._abandoned_id = b"", None
                return reply
            if reply is not None and reply.id != self._abandoned_id:
                raise self._wrong_id(line, reply.id, request_id)
            self.last_reply_line = earlier_reply_line
            self._on_stray(line + b"\n")
            if line.strip():
                self._last_stray = line
        return None

    def instead_of_a_reply(self) -> str:
        """What came since the last reply, as a clause for the detail of a timeout or crash."""
        if self._unfinished.strip():
            return f"; it left a line without a line end: {quote(self._unfinished)}"
        if self._last_stray:
            return f"; its last line was no reply: {quote(self._last_stray)}"
        return ""

    def _wrong_id(self, line: bytes, sent_id: int, request_id: int) -> Fault:
        detail = f"sent {quote(line)}: the request's id is {request_id}"
        if sent_id == request_id - 1:
            self._abandoned_id = request_id
            detail += f" (is this a second reply to request {sent_id}?)"
        return Fault("malformed", detail)
