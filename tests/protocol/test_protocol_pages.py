"""The examples in protocol.md and docs/house-rules.md are true."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import TypeAdapter
from support import ROOT, arena, arena_json, needs

from arena.judge.positions import judge
from arena.judge.rule_files import load_rules
from arena.protocol import events, requests
from arena.protocol.reply_model import Reply
from arena.tractor import CLASSIC, MODERN

PROTOCOL = (ROOT / "protocol.md").read_text()
HOUSE_RULES = (ROOT / "docs/house-rules.md").read_text()


def blocks(language, page=PROTOCOL):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def marked(block, mark):
    return [line[2:] for line in block.splitlines() if line.startswith(mark)]


def table(page, header):
    """The rows of the tables with this first heading; each cell as its text and its lists of cards."""
    bodies = re.findall(rf"^\| {header} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    assert bodies
    rows = [row.split("|")[1:-1] for body in bodies for row in body.splitlines()]
    return [
        [(cell.strip(), [code.split() for code in re.findall("`(.*?)`", cell)]) for cell in row]
        for row in rows
    ]


def ruling(rules, **position):
    return judge(json.dumps({"trump": {"rank": "7", "suit": "C"}, **position}).encode(), rules)["ruling"]


@needs("jq")
def test_the_smallest_bots_play_without_a_fault():
    Path("small.sh").write_text(blocks("sh")[0])
    Path("mine.py").write_text(blocks("python")[0])
    board = arena_json("tournament", "small.sh", "mine.py", "--games", 2, "--jobs", 1)
    assert [(bot["games"], bot["faults"]) for bot in board["bots"]] == [(2, 0)] * 2


@needs("jq")
def test_the_transcript_is_real():
    block = blocks("console")[0]
    *_, printed = (arena(*shlex.split(command)[1:]).stdout for command in marked(block, "$"))
    replies = arena("run", "builtin:greedy", input=printed).stdout.splitlines()
    for shown, real in ((marked(block, ">"), printed.splitlines()), (marked(block, "<"), replies)):
        assert shown == [*real[:4], real[-1]]


def test_the_json_examples_fit_the_models():
    reply, event = blocks("json")
    assert Reply.model_validate_json(reply).note
    assert TypeAdapter(events.Event).validate_json(event).withdrawn


def test_every_field_is_explained():
    models = [
        model
        for module in (events, requests)
        for model in vars(module).values()
        if hasattr(model, "model_fields")
    ]
    assert {field for model in models for field in model.model_fields if f"`{field}`" not in PROTOCOL} <= {
        "suit"
    }


def test_the_judge_examples():
    block = blocks("console")[1]
    assert arena("judge", input="\n".join(marked(block, ">"))).stdout.splitlines() == marked(block, "<")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run([sys.executable, "-c", blocks("python")[1]], check=True, env={**os.environ, "PATH": path})


def test_the_examples_of_shapes_and_winners():
    for (shape, _), _, (_, examples) in table(PROTOCOL, "shape"):
        assert {ruling(CLASSIC, kind="shape", cards=cards) for cards in examples} == {shape}
    for (_, plays), (_, [winner]) in table(PROTOCOL, "the plays, lead first"):
        assert plays[ruling(CLASSIC, kind="winner", plays=plays)] == winner


@pytest.mark.parametrize(
    "page, rules", [(PROTOCOL, CLASSIC), (HOUSE_RULES, MODERN)], ids=["classic", "modern"]
)
def test_the_examples_of_throws_and_follows(page, rules):
    for (_, [lead]), (_, [held]), (_, [led]) in table(page, r"throw \| another seat holds"):
        assert ruling(rules, kind="throw", lead=lead, others=[held, [], []]) == led
    for (_, [lead]), (_, [hand]), (_, [play]), (legal, _) in table(page, "lead"):
        assert ruling(rules, kind="follow", lead=lead, hand=hand, play=play) == legal.startswith("yes")


def test_the_example_rule_file():
    Path("club.toml").write_text(blocks("toml", HOUSE_RULES)[0])
    changes = {"name": "club", "throw_penalty": "per_throw", "must_defend": ["5", "T", "K"]}
    assert load_rules("club.toml").as_dict() == MODERN.as_dict() | changes


@needs("perl")
def test_the_example_manifest():
    Path("camel").mkdir()
    Path("camel/bot.toml").write_text(blocks("toml")[0])
    Path("camel/bot.pl").write_text("print $ENV{DEPTH};")
    assert arena("run", "camel").stdout == "3"
