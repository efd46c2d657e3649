import os
import random
from pathlib import Path

import pytest
from handing_in import write, write_zip

from arena.errors import ArenaError
from arena.submissions.discovery import builtin_bots, find_bots, find_each
from arena.submissions.files import bot_files, is_source
from arena.submissions.names import MAX_NAME_LENGTH, distinct_names, name_choices

BOT = "import sys\nfor line in sys.stdin: pass\n"
C_MAIN = "int main() {}"


def names(*paths):
    entrants, excluded = find_bots([str(path) for path in paths])
    assert excluded == []
    return [entrant.name for entrant in entrants]


def test_every_form_of_submission_is_found_and_litter_is_not(tmp_path):
    bots = ["a b.py", "拖拉机.js", "c.c", "d.cpp", "e.java", "f.rs", "g.go", "h.sh", "folder/main.py"]
    litter = ["README.md", "notes.txt", ".DS_Store", "._a.py", "a.py~", "#a.py#", ".hidden.py", "__init__.py"]
    litter += ["run.db", "run.db-wal", "report.html", "arena-results/x.py", "__MACOSX/main.py", "Thumbs.db"]
    litter += [
        "__pycache__/a.pyc",
        "docs/rules.pdf",
        "env/pyvenv.cfg",
        "env/bin/activate_this.py",
        "node_modules/x/index.js",
    ]
    write(tmp_path, dict.fromkeys(bots + litter, "") | {"script": "#!/bin/sh\n", "script.bak": "#!/bin/sh\n"})
    write_zip(tmp_path / "zipped.zip", {"main.py": ""})
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe.py")
    assert names(tmp_path) == ["a b", "c", "d", "e", "f", "folder", "g", "h", "script", "zipped", "拖拉机"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.py": BOT, "b.py": BOT}, ["a", "b"]),
        ({"a.py": BOT}, ["a"]),
        ({"a/main.py": BOT}, ["a"]),
        ({"a/main.c": C_MAIN, "a/CMakeLists.txt": "", "a/CMakeCache.txt": ""}, ["a"]),
        ({"a.py": "import random", "random.py": BOT}, ["a", "random"]),
        ({"main.py": BOT, "b/main.py": BOT}, ["b", "main"]),
        ({"main.py": BOT, "alice.py": BOT}, ["alice", "main"]),
        ({"main.py": BOT, "main.js": ""}, ["main.js", "main.py"]),
        ({"bot.py": BOT, "other.py": BOT}, ["bot", "other"]),
        ({"a.c": C_MAIN, "b.c": C_MAIN}, ["a", "b"]),
        ({"a.py": BOT, "b/player.py": BOT}, ["a", "b"]),
        ({"main.py": BOT}, ["it"]),
        ({"bot.py": BOT, "weights.bin": ""}, ["it"]),
        ({"main.py": BOT, "train.py": "print(1)"}, ["it"]),
        ({"main.py": "import wire", "wire.py": BOT}, ["it"]),
        ({"main.py": BOT, "brain/__init__.py": "", "brain/main.py": ""}, ["it"]),
        ({"player.py": "from rules import x", "rules.py": ""}, ["it"]),
        ({"player.py": "import brain.net", "brain/net.py": ""}, ["it"]),
        ({"player.c": C_MAIN, "json.c": ""}, ["it"]),
        ({"src/main.rs": "fn main() {}"}, ["it"]),
        ({"bot.toml": 'run = "x"', "a/main.py": "", "b/main.py": ""}, ["it"]),
    ],
)
def test_a_folder_is_one_bot_or_a_folder_of_bots(tmp_path, files, expected):
    assert names(write(tmp_path / "it", files)) == expected


def test_a_zip_of_weights_does_not_make_a_folder_of_bots(tmp_path):
    write_zip(write(tmp_path / "it", {"main.py": BOT}) / "model.zip", {"policy.pth": ""})
    assert names(tmp_path / "it") == ["it"]


def test_clashing_names_keep_their_extensions_or_parent_folders(tmp_path):
    twin = {"main.py": "", "bot.toml": 'name = "Twin"'}
    write(tmp_path, {"x/a.py": "", "x/a.js": "", "x/a/main.py": "", "x/b.py": "", "y/b.py": ""})
    write(tmp_path / "y/one", twin)
    write_zip(tmp_path / "y/two.zip", {f"wrapper/{name}": text for name, text in twin.items()})
    expected = ["a", "a.js", "a.py", "one/Twin", "two.zip/Twin", "x/b", "y/b"]
    assert names(tmp_path / "x", tmp_path / "y") == expected
    assert find_bots([str(tmp_path / "x"), str(tmp_path / "y")]) == find_bots(
        [str(tmp_path / "y"), str(tmp_path / "x"), str(tmp_path / "x/b.py")]
    )


def test_find_each_keeps_the_order_and_numbers_a_repeated_path(tmp_path):
    write(tmp_path, {"z.py": "", "a.py": ""})
    found = find_each([str(tmp_path / name) for name in ("z.py", "a.py", "z.py")])
    assert [(bot.name, bot.path.name) for bot in found] == [("z", "z.py"), ("a", "a.py"), ("z#2", "z.py")]


def test_dot_is_named_after_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "mine", {"main.py": "", "sub/x": ""}))
    assert [bot.name for bot in find_each([".", "sub/.."])] == ["mine", "mine#2"]


def test_any_names_come_out_distinct_short_and_printable():
    rng = random.Random(1)
    pieces = ["a", "a#2", "\x1b[2J", "\n", "\udcff", "\u202e", "é", "e\u0301", "长" * 70, " ", ".py"]
    for _ in range(200):
        texts = ["".join(rng.choices(pieces, k=rng.randint(1, 2))) for _ in range(16)]
        choices = [
            name_choices(Path("/b", path), rng.choice([None, given]))
            for path, given in zip(texts, texts[8:], strict=False)
        ]
        result = distinct_names(choices)
        assert len(set(result)) == len(choices)
        assert all(name.isprintable() and name.encode() and len(name) <= MAX_NAME_LENGTH for name in result)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bad/bot.toml": "runn = 'x'"}, "bot.toml: unknown key `runn`; did you mean `run`?"),
        ({"bad/rules.hpp": ""}, "has no entry point"),
        ({"bad/x.py": "", "bad/y.py": ""}, "has no clear entry point among x.py, y.py"),
        ({"bad.zip": "not a zip"}, "the zip is damaged"),
        ({"bad.rar": ""}, "hand in a zip"),
        ({"bad.exe": "MZ"}, "Windows program"),
        ({"bad.rb": "puts 1"}, "give it a #! line"),
    ],
)
def test_a_broken_submission_is_excluded_in_a_folder_and_an_error_when_named(tmp_path, files, reason):
    write(tmp_path, files | {"good/main.py": ""})
    entrants, [excluded] = find_bots([str(tmp_path)])
    assert [entrant.name for entrant in entrants] == ["good"]
    assert excluded.name == "bad"
    assert reason in excluded.reason
    with pytest.raises(ArenaError) as error:
        find_each([str(tmp_path / next(iter(files)).partition("/")[0])])
    assert reason in str(error.value)


def test_a_dangling_link_is_reported(tmp_path):
    write(tmp_path, {"a.py": ""})
    (tmp_path / "gone.py").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to("loop")
    assert [bot.name for bot in find_bots([str(tmp_path)])[1]] == ["gone", "loop"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing", "missing does not exist"),
        ("", "an empty path does not exist"),
        ("empty", "empty holds no bots"),
        ("builtin:nobody", "the example bots are"),
        ("builtin:../arena", "the example bots are"),
        ("broken", "broken: bot.toml: "),
        ("README.md", "is no program"),
    ],
)
def test_bad_paths_name_the_cause(tmp_path, monkeypatch, path, message):
    monkeypatch.chdir(write(tmp_path, {"empty/README.md": "", "broken/bot.toml": "run =", "README.md": ""}))
    with pytest.raises(ArenaError, match=message):
        find_bots([path])


def test_a_shell_pattern_may_sweep_up_litter(tmp_path):
    write(tmp_path, {"a.py": "", "b.py": "", "README.md": "", "arena-results/1.db": ""})
    assert names(*tmp_path.iterdir()) == ["a", "b"]


def test_a_folder_of_bots_is_not_taken_for_one(tmp_path):
    write(tmp_path, {"a.py": "", "b/main.py": ""})
    with pytest.raises(ArenaError, match="is a folder of bots; name one of them"):
        find_each([str(tmp_path)])


def test_a_builtin_is_told_from_its_copy(tmp_path):
    assert {"random", "greedy"} <= builtin_bots().keys()
    write(tmp_path, {"random/main.py": ""})
    found = find_each(["builtin:random", str(tmp_path / "random"), "builtin:greedy"])
    assert [bot.name for bot in found] == ["builtin:random", "random", "greedy"]


def test_a_submission_s_files_leave_out_caches_and_whatever_is_no_plain_file(tmp_path):
    kept = [".cargo/config.toml", "Cargo.toml", "data/target/weights", "src/main.rs"]
    dropped = ["target/bot", ".git/HEAD", "src/__pycache__/a.pyc", "py/pyvenv.cfg", "arena-results/1.db"]
    bot = write(tmp_path / "bot", dict.fromkeys(kept + dropped, ""))
    write(tmp_path, {"rival.py": ""})
    os.mkfifo(bot / "pipe")
    for link, target in {"loop": "loop", "up": "..", "out": "../rival.py", "within": "Cargo.toml"}.items():
        (bot / link).symlink_to(target)
    assert list(bot_files(bot)) == [*kept, "within"]
    assert bot_files(tmp_path / "rival.py") == {"rival.py": tmp_path / "rival.py"}
    assert bot_files(bot / "pipe") == {}


def test_source_is_told_from_data():
    assert all(map(is_source, ["a/b.py", "x.HPP", "bot.toml", "Cargo.toml", "requirements.txt", "bot.jq"]))
    assert not any(map(is_source, ["log.txt", "weights.npz", "state.json", "py"]))
