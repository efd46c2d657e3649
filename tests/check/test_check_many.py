"""`arena check` on a folder of bots, and `arena run --debug`."""

import json
from pathlib import Path

import pytest
from support import arena, needs, refusal, write_bot

from arena.check.entrants import bots_to_check

CRASHES = {
    "c++": (
        "bot.cpp",
        "#include <iostream>\nint main() {\n  int id; std::cin >> id;\n  return *(int*)(long)id;\n}",
    ),
    "rustc": (
        "bot.rs",
        "fn main() {\n  let mut s = String::new();\n  std::io::stdin().read_line(&mut s);\n  panic!();\n}",
    ),
}


def test_a_folder_gets_a_line_for_each_bot():
    write_bot("bots/good.py")
    write_bot("bots/bad\x1b[2J.py", 'if kind == "bury": reply["cards"] = []')
    Path("bots/empty.zip").write_text("no zip")
    lines = arena("check", "bots", status=1).stdout.splitlines()
    assert lines[0] == "Checking 3 bots under the classic rules"
    assert [line.split()[:2] for line in lines[1:4]] == [["✗", r"bad\x1b[2J"], ["✗", "empty"], ["✓", "good"]]
    assert "must bury exactly 8" in lines[1] and lines[-1].startswith("1 of 3 passed. For the details of one")
    found = json.loads(arena("check", *Path("bots").glob("[be]*"), "--format", "json", status=1).stdout)
    assert [(bot["passed"], bot["fault"]) for bot in found["bots"]] == [(False, "illegal"), (False, None)]


def test_a_folder_with_a_main_file_is_still_one_bot():
    for name in ("main", "sparring", "older"):
        write_bot(f"mine/{name}.py")
    assert [bot.name for bot in bots_to_check(["mine"])] == ["mine"]


@needs("gdb")
@pytest.mark.parametrize("compiler", [pytest.param(name, marks=needs(name)) for name in CRASHES])
def test_a_crash_under_the_debugger_names_its_line(compiler):
    name, source = CRASHES[compiler]
    Path(name).write_text(source)
    assert f"{name}:4" in arena("run", name, "--debug", input="8\n").stdout


def test_debugging_is_for_compiled_bots():
    assert "for compiled bots" in refusal("run", "builtin:random", "--debug")
