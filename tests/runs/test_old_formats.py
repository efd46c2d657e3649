"""A file of each released format opens whole, and can be continued. Never change the files in formats/."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from support import arena, arena_json, export, resigning_field

from arena.results.files import SCHEMA_VERSION
from arena.tractor.seeds import pair_seed, shuffle


def with_digest(game):
    return game | {
        "events": hashlib.sha256(json.dumps(game["events"], sort_keys=True).encode()).hexdigest()[:16]
    }


@pytest.mark.parametrize("format", range(1, SCHEMA_VERSION + 1))
def test_an_old_file(format):
    stored = Path(__file__).parent / "formats" / f"{format}.sqlite"
    expected = json.loads(stored.with_suffix(".json").read_text())
    shutil.copyfile(stored, "old.sqlite")

    games, board = export("old.sqlite"), arena_json("leaderboard", "old.sqlite")
    for game, recorded in zip(games, expected["games"], strict=True):
        assert with_digest(game).items() >= recorded.items()
    assert {bot["name"]: [bot["wins"], bot["losses"], bot["faults"]] for bot in board["bots"]} == expected[
        "scores"
    ]
    assert [bot["name"] for bot in board["excluded"]] == expected["excluded"]

    struck = next(game for game in games if set(game["seats"]) == {"greedy", "拖拉机"})
    assert "about to slip" in arena("logs", "old.sqlite", "--game", struck["game"]).stdout
    last = arena("transcript", "old.sqlite", "--game", struck["game"], "--seat", 0).stdout.splitlines()[-1]
    assert json.loads(last)["levels"] == struck["levels"]
    deck = shuffle(pair_seed(f"format {format}", struck["seats"], 0), 1, 0)
    assert list(deck[:25]) == struck["events"][0]["hands"][0], "the same seed still deals the same cards"

    resigning_field("ab")
    settings = ("--seed", f"format {format}", "--strikes", 2, "--rules", "modern")
    arena("tournament", "bots", "--games", 2, *settings, "--out", "old.sqlite")
    continued = export("old.sqlite")
    assert continued[:-2] == games and continued[-1]["seats"] == ["b", "a", "b", "a"]
