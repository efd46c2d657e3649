import fcntl
import os
import socket
import subprocess
import sys
import venv
from contextlib import nullcontext
from pathlib import Path

import pytest
from handing_in import launch_of, need_sandbox, output_of, run, write, write_zip

from arena.building.pythons import PACKAGE
from arena.errors import ArenaError
from arena.processes.system import sandbox
from arena.submissions.errors import BotUnusable

# Prints those of the paths on its input that it can read.
READER = 'while read -r path; do cat "$path" >/dev/null 2>&1 && echo "$path"; done; true'


@pytest.fixture(autouse=True)
def _with_bubblewrap():
    need_sandbox()


def readable(launch, *paths):
    assert all(path.is_file() for path in paths)
    finished = run(launch, "".join(f"{path}\n" for path in paths))
    assert finished.returncode == 0, finished.stderr
    return [Path(line) for line in finished.stdout.splitlines()]


@pytest.mark.parametrize("own", ["single.sh", "folder/main.sh"])
def test_a_bot_reads_its_own_files_and_no_others(tmp_path, own):
    names = ["single.sh", "folder/main.sh", "rival.py", "arena-results/run.db"]
    write(tmp_path, dict.fromkeys(names, READER))
    (tmp_path / "folder/link").symlink_to(tmp_path / "rival.py")
    paths = [*(tmp_path / name for name in names), tmp_path / "folder/link", Path(__file__)]
    bot = tmp_path / own.partition("/")[0]
    assert readable(launch_of(bot), *paths) == paths
    assert readable(launch_of(bot, sandbox=True), *paths) == [tmp_path / own]


def test_a_bot_sees_the_arena_s_package_but_not_a_rival_s_cached_copy(tmp_path):
    rival = launch_of(write_zip(tmp_path / "rival.zip", {"main.py": ""})).cwd / "main.py"
    launch = launch_of(write_zip(tmp_path / "bot.zip", {"main.sh": READER}), sandbox=True)
    assert readable(launch, rival, PACKAGE / "__init__.py") == [PACKAGE / "__init__.py"]


def test_results_and_rivals_are_hidden_even_inside_the_bot_s_folder(tmp_path):
    write(tmp_path, {"main.sh": READER, "data/weights": "", "old/main.py": "", "arena-results/1.db": ""})
    hidden = (tmp_path, tmp_path / "old", tmp_path / "data/run.db", tmp_path / "later/run.db")
    launch = launch_of(tmp_path, sandbox=True, hidden=hidden)
    write(tmp_path, {"data/run.db": "", "data/run.db-wal": "", "later/run.db": ""})
    files = sorted(file for file in tmp_path.rglob("*") if file.is_file())
    assert readable(launch, *files) == [tmp_path / "data/weights", tmp_path / "main.sh"]


def test_results_and_rivals_are_hidden_even_inside_the_runtime(tmp_path):
    venv.create(tmp_path, symlinks=True)
    manifest = f'python = "{tmp_path}/bin/python"'
    write(tmp_path, {"bots/a/main.sh": READER, "bots/a/bot.toml": manifest, "bots/b.py": "", "run.db": ""})
    hidden = (tmp_path / "bots/a", tmp_path / "bots/b.py", tmp_path / "run.db")
    launch = launch_of(tmp_path / "bots/a", sandbox=True, hidden=hidden)
    visible = [tmp_path / "pyvenv.cfg", tmp_path / "bots/a/main.sh"]
    assert readable(launch, *visible, *hidden[1:]) == visible


@pytest.mark.parametrize("python", ["../rival/bin/python", "../private/tool", ".local/bin/python"])
def test_naming_a_file_as_the_interpreter_does_not_show_it(tmp_path, python):
    secrets = ["rival/bin/python", "rival/lib/secret", "private/tool"]
    write(tmp_path, dict.fromkeys([*secrets, "bot/.local/bin/python"], "#!/bin/sh\n"))
    for file in tmp_path.rglob("*"):
        file.chmod(0o755)
    bot = write(tmp_path / "bot", {"main.sh": READER, "bot.toml": f'python = "{python}"\nbuild = "true"'})
    (bot / ".local/lib").symlink_to(tmp_path / "private")
    launch = launch_of(bot, sandbox=True, hidden=(bot, tmp_path / "rival"))
    assert readable(launch, *(tmp_path / name for name in secrets), bot / ".local/lib/tool") == []


def test_a_bot_writes_only_to_a_temporary_folder_that_no_later_process_sees(tmp_path):
    script = 'for place in . / /dev /tmp /dev/shm; do test -e $place/mark && echo "found"; '
    script += "touch $place/mark 2>/dev/null && echo $place; done; true"
    launch = launch_of(write(tmp_path, {"main.sh": script}), sandbox=True)
    assert [run(launch).stdout.split() for _ in range(2)] == [["/tmp", "/dev/shm"]] * 2


def test_the_temporary_folder_is_bounded(tmp_path, monkeypatch):
    if b"--size" not in subprocess.run(["bwrap", "--help"], capture_output=True).stdout:
        pytest.skip("needs bubblewrap 0.7 or later")
    monkeypatch.setattr(sandbox, "BOT_TEMP_BYTES", 1 << 20)
    write(tmp_path, {"main.sh": "head -c 2000000 /dev/zero >/tmp/big; wc -c </tmp/big"})
    assert int(output_of(tmp_path, sandbox=True)) == 1 << 20


def test_a_bot_has_no_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; print(socket.socket().connect_ex({server.getsockname()}) == 0)"
        write(tmp_path, {"main.py": code})
        assert (output_of(tmp_path), output_of(tmp_path, sandbox=True)) == ("True", "False")


def test_a_bot_sees_neither_other_processes_nor_the_arena_s_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("ORGANISER_NOTE", "private")
    code = "import os; print(sorted(filter(str.isdigit, os.listdir('/proc'))), dict(os.environ))"
    write(tmp_path, {"main.py": code, "bot.toml": "env = { OWN = 'setting' }"})
    launch = launch_of(tmp_path, sandbox=True)
    seen = run(launch).stdout
    assert seen.startswith("['1', '2'] ")
    assert "'OWN': 'setting'" in seen
    assert "private" not in seen
    # What bwrap is started with takes effect outside the sandbox, so none of it may be the bot's choice.
    assert "OWN" not in launch.env


def test_a_build_is_confined_too(tmp_path):
    write(tmp_path, {"rival": "private"})
    script = f"touch {tmp_path}/written {tmp_path}/bot/written; cat {tmp_path}/rival"
    bot = write(tmp_path / "bot", {"bot.toml": f'build = "{script}"\nrun = "true"'})
    with pytest.raises(BotUnusable, match="rival: No such file"):
        launch_of(bot, sandbox=True)
    assert list(tmp_path.rglob("written")) == []


def test_a_build_does_not_copy_what_a_link_leads_out_to(tmp_path):
    write(tmp_path, {"rival": "private", "bot/bot.toml": 'build = "true"\nrun = "ls"'})
    (tmp_path / "bot/link").symlink_to("../rival")
    assert output_of(tmp_path / "bot", sandbox=True) == "bot.toml"


def test_a_program_in_a_home_folder_is_shown_without_the_rest_of_it(tmp_path, monkeypatch):
    home = write(tmp_path / "home", {"bin/reader": f"#!/bin/sh\n{READER}", "lib/part": "", "diary": ""})
    (home / "bin/reader").chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    launch = launch_of(write(tmp_path / "bot", {"bot.toml": 'run = "reader"'}), sandbox=True)
    assert readable(launch, home / "lib/part", home / "diary") == [home / "lib/part"]


def test_a_bot_has_the_packages_of_the_arena_s_python(tmp_path):
    write(tmp_path, {"main.py": "import numpy, arena.tractor, sys; print(sys.prefix)"})
    assert output_of(tmp_path, sandbox=True, memory=256 << 20) == sys.prefix


def test_without_a_working_bubblewrap_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match="apt install bubblewrap"):
        sandbox.require_sandbox()
    write(tmp_path, {"bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1"})
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(ArenaError, match=r"No permissions.*allow unprivileged user namespaces"):
        sandbox.require_sandbox()


LOCKER = """
import ctypes, fcntl, sqlite3
sqlite3.connect("/tmp/notes.db").execute("CREATE TABLE IF NOT EXISTS notes (text)")
own = open(__file__)
fcntl.flock(own, fcntl.LOCK_SH)
fcntl.lockf(own, fcntl.LOCK_SH)
libc = ctypes.CDLL(None)
print(libc.inotify_add_watch(libc.inotify_init(), __file__.encode(), 1) >= 0, flush=True)
input()
"""


@pytest.mark.parametrize("is_sandboxed", [False, True])
def test_a_bot_cannot_signal_to_its_other_process_by_locking_or_watching_its_source(tmp_path, is_sandboxed):
    write(tmp_path, {"bot.py": LOCKER if is_sandboxed else LOCKER.replace("/tmp", str(tmp_path))})
    launch = launch_of(tmp_path / "bot.py", sandbox=is_sandboxed)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(launch.command, env=launch.env, **pipes) as bot,
        open(tmp_path / "bot.py", "a") as own,
    ):
        assert bot.stdout.readline() == f"{not is_sandboxed}\n"
        for lock in (fcntl.flock, fcntl.lockf):
            with nullcontext() if is_sandboxed else pytest.raises(BlockingIOError):
                lock(own, fcntl.LOCK_EX | fcntl.LOCK_NB)
