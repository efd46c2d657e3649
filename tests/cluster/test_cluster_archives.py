import os
import pickle
import random
import shutil
import tempfile
from functools import partial
from pathlib import Path

import pytest
import trio

from arena.building.cache import open_cache
from arena.building.copies import copy_bot
from arena.errors import ArenaError
from arena.runners.cluster.archives import Shelf, is_unpacked, unpacked
from arena.submissions.discovery import find_each

NAMES = ["main.py", "with space", "-dash", "权重.bin", "new\nline", "x" * 200, os.fsdecode(b"latin-\xe9")]


def pack(path):
    with tempfile.TemporaryFile() as file:
        shelf = Shelf(file)
        trio.run(shelf.pack, *find_each(["builtin:random"]))
        parcel = trio.run(shelf.pack, *find_each([path]))
        return parcel, b"".join(shelf.chunk(parcel.digest, at) for at in shelf.offsets(parcel.digest))


def unpack(parcel, archive):
    """The folder in which it would run."""
    Path("sent").write_bytes(archive)
    Path("arrived").mkdir()
    with open_cache() as cache:
        hand_in = trio.run(unpacked, pickle.loads(pickle.dumps(parcel)), Path("sent"), cache)
        trio.run(partial(copy_bot, hand_in, Path("arrived"), mend=False))
    return Path("arrived")


def contents(folder):
    return {
        path.relative_to(folder): path.is_file() and (path.read_bytes(), os.access(path, os.X_OK))
        for path in Path(folder).rglob("*")
    }


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("seed", range(10))
def test_names_contents_run_bits_and_empty_folders_arrive(seed):
    chance = random.Random(seed)
    Path("my bot/empty").mkdir(parents=True)
    Path("my bot/bot.toml").write_text('run = "true"')
    for name in chance.sample(NAMES, 5):
        file = Path("my bot", *chance.choices(["lib", "数据"], k=chance.randrange(3)), name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(chance.randbytes(chance.choice([0, 1, 512, 1 << 20])))
        file.chmod(chance.choice([0o600, 0o700]))
    parcel, archive = pack("my bot")
    assert not is_unpacked(parcel.digest)
    arrived = unpack(parcel, archive)
    assert is_unpacked(parcel.digest)
    assert contents(arrived) == contents("my bot")


def test_the_hash_follows_content_and_run_bits_but_not_place_or_time():
    Path("here").mkdir()
    Path("here/bot.sh").write_text("one")
    digest = pack("here/bot.sh")[0].digest
    shutil.copy("here/bot.sh", "bot.sh")
    os.utime("bot.sh", (0, 0))
    assert pack("bot.sh")[0].digest == digest
    Path("bot.sh").chmod(0o755)
    assert pack("bot.sh")[0].digest != digest
    Path("here/bot.sh").write_text("two")
    assert pack("here/bot.sh")[0].digest != digest


def test_links_out_of_a_bot_stay_behind():
    Path("bot").mkdir()
    Path("secret").write_text("the rival's")
    Path("bot/main.py").write_text("ours")
    for link, target in {"file": "../secret", "folder": "..", "alias.py": "main.py"}.items():
        Path("bot", link).symlink_to(target)
    assert contents(unpack(*pack("bot"))) == dict.fromkeys(
        map(Path, ["main.py", "alias.py"]), (b"ours", False)
    )


def test_a_damaged_archive_is_not_kept():
    Path("bot.py").write_text("whole")
    parcel, archive = pack("bot.py")
    with pytest.raises(ArenaError, match="damaged"):
        unpack(parcel, archive.replace(b"whole", b"holed"))
    assert not is_unpacked(parcel.digest)
