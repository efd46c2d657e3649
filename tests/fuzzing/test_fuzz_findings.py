"""Inputs that are at a limit, or that once broke a fuzzing target."""

import io
from pathlib import Path

import fuzz_targets
import pytest

from arena.errors import ArenaError
from arena.judge.lines import LONGEST_LINE, judge_lines
from arena.judge.rule_files import RuleFile, load_rules
from arena.submissions.manifest import Manifest
from arena.toml_files import MAX_BYTES, parse_model
from arena.tractor import CLASSIC


def test_the_targets_accept_their_seeds():
    for target, seeds in fuzz_targets.seeds().items():
        assert seeds and all(target(seed) is None for seed in seeds)


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_the_judge_admits_a_line_at_its_limit_and_says_how_far_past_it_another_is(end):
    lines = [b'{"kind": "score", "points": 80}'.ljust(LONGEST_LINE + over) for over in (0, 1, 2, 5000, 0)]
    first, *long, last = judge_lines(io.BytesIO(end.join(lines)), CLASSIC)
    assert first == last and "ruling" in first
    assert [answer["error"].split()[3] for answer in long] == ["1", "2", "5,000"]


def test_the_judge_gives_up_on_a_line_without_end():
    with open("/dev/zero", "rb") as zeros, pytest.raises(ArenaError, match="over the limit of 1 MiB"):
        list(judge_lines(zeros, CLASSIC))


UNPRINTABLE = {
    "nested by a table and a key": b"[%s" + b".a" * 900 + b"]\n" + b"a." * 900 + b"a = 1",
    "nested by a key": b"%s" + b".a" * 990 + b" = 1",
    "a number too long for `repr`": b"%s = [0x" + b"f" * 9000 + b"]",
}


@pytest.mark.parametrize("text", UNPRINTABLE.values(), ids=UNPRINTABLE)
def test_a_value_that_python_cannot_print_is_refused_in_words(text):
    for model, key in ((RuleFile, b"name"), (Manifest, b"protocol")):
        with pytest.raises(ArenaError, match=r"nested too deeply|hundreds of digits"):
            parse_model(text % key, model, source="file")


def test_a_rule_file_at_its_limits_is_read_and_one_past_them_is_told_by_how_much():
    def problem(text):
        Path("rules.toml").write_text(text)
        with pytest.raises(ArenaError) as refusal:
            load_rules("rules.toml")
        return str(refusal.value)

    assert "valid string" in problem("name = " + "[" * 20 + "]" * 20)
    assert "21, where the limit is 20" in problem("name = " + "[" * 21 + "]" * 21)
    assert "valid string" in problem("name = 1".ljust(MAX_BYTES))
    assert "64 KiB by 7 bytes" in problem("name = 1".ljust(MAX_BYTES + 7))
