"""`arena tune` on a cluster."""

from pathlib import Path

import pytest
from support import arena_json, write_bot

from arena.results.reader import open_results
from arena.results.tuning import read_tuning

BURIES_TRUMPS = """
waste = request["params"]["waste"] if kind == "start" else waste
if kind == "bury":
    reply["cards"] = request["hand"][: 8 - waste] + request["hand"][33 - waste :]
"""


@pytest.mark.slow
def test_it_finds_the_same_as_on_one_machine(cluster):
    write_bot("mine/main.py", BURIES_TRUMPS)
    Path("mine/bot.toml").write_text("[params]\nwaste = { value = 4, min = 0, max = 8 }")
    cluster.add_worker(threads=2).joined()
    tune = ("tune", "mine", "--seed", "far", "--deals", 8, "--max-deals", 1)
    arena_json(*tune, "--cluster", cluster.address, "--out", "far.db")
    arena_json(*tune, "--jobs", 1, "--out", "near.db")
    with open_results(Path("far.db")) as far, open_results(Path("near.db")) as near:
        assert read_tuning(far) == read_tuning(near) and any(read_tuning(far).steps[0].gains)
