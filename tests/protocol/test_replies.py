"""Reading what a bot writes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.protocol import reply_model
from arena.protocol.faults import Fault
from arena.protocol.replies import LONGEST_LINE, Reply, ReplyReader, read_reply
from arena.tractor import DECK

GOOD = b'{"id": 7, "cards": ["TH"]}'


@pytest.mark.parametrize(
    "line",
    [
        GOOD + b"\r",
        b"\xef\xbb\xbf" + GOOD,
        b' {"cards": ["TH"], "later": {"x": [1.5]}, "id": 7, "note": null}',
        b'{"id": 7, "cards": ["TH"], "note": "caf\xe9"}',
        b'{"id": 7, "cards": ["TH"], "note": "half an emoji \\ud83d"}',
    ],
)
def test_replies_as_programs_write_them(line):
    reply = read_reply(line)
    assert (reply.id, reply.cards) == (7, ["TH"])
    assert reply.note in (None, "caf\ufffd", "half an emoji ?")


@pytest.mark.parametrize(
    "line",
    [b"", b"thinking", b"\xff\xfe", b"[7]", b'{"id": 7}', b'{"cards": []}', GOOD[:-1], b'{"a":' * 100_000],
)
def test_other_lines_are_no_reply_and_no_fault(line):
    assert read_reply(line) is None


@pytest.mark.parametrize(
    "fields, reason",
    [
        *[({"id": wrong}, "`id` must be") for wrong in (True, "7", 7.0, None)],
        *[
            ({"cards": wrong}, "`cards` must be a list of strings")
            for wrong in ("TH", None, [["TH"]], [10], {})
        ],
        ({"cards": ["10H"]}, "'10H' is no card: write TH"),
        ({"cards": ["\x1b[2J"]}, "is no card"),
        ({"note": 5}, "`note` must be a string"),
    ],
)
def test_a_malformed_reply_is_quoted_with_the_reason(fields, reason):
    with pytest.raises(Fault, match=reason) as caught:
        read_reply(json.dumps({"id": 7, "cards": [], **fields}).encode())
    assert caught.value.kind == "malformed"
    assert caught.value.detail.startswith('sent {"id"') and caught.value.detail.isprintable()


def test_a_line_may_have_one_mebibyte_and_after_a_longer_one_the_stream_recovers():
    reader = ReplyReader(lambda line: None)
    reader.feed(GOOD.ljust(LONGEST_LINE) + b"\n")
    assert reader.take(7)
    reader.feed(b"x" * (LONGEST_LINE + 1))
    with pytest.raises(Fault, match="more than 1 MiB"):
        reader.take(8)
    reader.feed(b'xxx\n{"id": 8, "cards": []}\n{"id": 9, "cards": []}\n')
    assert reader.take(9).id == 9


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from([1, *DECK[:3]]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=5,
)
NEAR_REPLIES = st.fixed_dictionaries({"id": JSON, "cards": JSON}, optional={"note": JSON})
PIECES = st.binary() | NEAR_REPLIES.map(lambda fields: json.dumps(fields).encode() + b"\n") | st.just(b"\n")


def outcomes(chunks):
    reader, found = ReplyReader(lambda line: None), []
    for chunk in chunks:
        reader.feed(chunk)
        while True:
            try:
                if (reply := reader.take(1)) is None:
                    break
                found.append(reply.cards)
            except Fault as fault:
                assert fault.kind == "malformed" and fault.detail.isprintable()
                found.append(fault.detail)
    return found


@given(st.lists(PIECES, max_size=6), st.integers(1, 40))
def test_arbitrary_bytes_give_replies_or_faults_however_they_are_cut_and_the_next_reply_is_read(pieces, size):
    stream = b"".join(pieces) + b'\n{"id": 1, "cards": ["RJ"]}\n'
    whole = outcomes([stream])
    assert whole[-1] == ["RJ"]
    assert outcomes(stream[start : start + size] for start in range(0, len(stream), size)) == whole


CARDS = st.lists(st.sampled_from(["TH", "RJ", "10H", "", 5, None, ["TH"]]), max_size=3) | st.just("TH")
FIELDS = st.fixed_dictionaries(
    {"id": st.sampled_from([7, 6, 7.0, True, "7"]), "cards": CARDS},
    optional={"note": st.sampled_from(["é", None, 1])},
)


def outcome(read):
    try:
        return read()
    except Fault as fault:
        return fault.detail


@given(FIELDS, st.sampled_from([(",", ":"), (", ", ": ")]), st.sampled_from([b"", b"x", b"x\n"]))
def test_the_quick_way_the_slow_way_and_the_schemas_model_agree(fields, separators, before):
    line = json.dumps(fields, separators=separators).encode() + b"\n"
    quick, slow = ReplyReader([].append), ReplyReader([].append)
    quick.feed(before)
    slow.feed(before + line)
    assert outcome(lambda: quick.take_from(line, 7)) == outcome(lambda: slow.take(7))
    assert quick.last_reply_line == slow.last_reply_line
    try:
        expected = vars(reply_model.Reply.model_validate(fields))
    except ValueError:
        assert isinstance(outcome(lambda: read_reply(line)), str)
    else:
        assert read_reply(line) == Reply(**expected)
