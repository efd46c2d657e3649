"""Which of the zips in a hand-in are the bot, and which its data."""

from contextlib import suppress

from arena.submissions import kinds
from arena.submissions.contents import Contents, File
from arena.submissions.entry_points import candidates_in, could_play, is_plausible
from arena.submissions.errors import BotUnusable
from arena.submissions.imports import Programs
from arena.submissions.kinds import MANIFESTS, base, parent, stem
from arena.submissions.zips import is_zip, read_zip
from arena.text import listed

_MOST_ZIPS_OPENED = 10


def open_zips(contents: Contents) -> tuple[Contents, Programs, list[str]]:
    """With the zips unpacked that have no bot beside them; and their names."""
    unpacked: list[str] = []
    opened = 0
    while True:
        programs = Programs(contents.files)
        zips = zips_in(programs)[: _MOST_ZIPS_OPENED - opened]
        found = candidates_in(programs) if zips else []
        if not zips or any(_is_the_bot(name, programs, zips) for name in found):
            return contents, programs, unpacked
        opened += len(zips)
        if found:
            with_code = [name for name in zips if holds_a_bot(contents.files[name])]
        else:
            with_code = (
                zips if len(zips) == 1 else [name for name in zips if _holds_code(contents.files[name])]
            )
        if len(with_code) > 1:
            raise BotUnusable(f"has more than one zip of code, {listed(with_code)}: keep only the bot's")
        if not with_code:
            return contents, programs, unpacked
        unpacked += with_code
        contents = contents.with_unpacked(unpacked[-1], read_zip(contents.files[unpacked[-1]]))


def with_data_unpacked(contents: Contents) -> Contents:
    """A course site takes no folders, so students zip what a bot needs. The zip stays: it may read that."""
    archives = [name for name in contents.files if is_zip(name) and not parent(name)][:_MOST_ZIPS_OPENED]
    programs = Programs(contents.files)
    if not archives or not any(could_play(name, programs) for name in candidates_in(programs)):
        return contents
    strings = [
        text for source in programs.sources.values() if source.language for text in source.code.strings
    ]
    first_steps = {text.removeprefix("./").partition("/")[0] for text in strings}
    for archive in archives:
        with suppress(BotUnusable):
            inside, name = read_zip(contents.files[archive]), stem(archive)
            if not holds_a_bot(contents.files[archive]):
                # Windows unpacks data.zip to data/, and the code may expect that.
                is_foldered = name in first_steps and name not in inside.children()
                contents = _with_more(contents, inside, f"{name}/" if is_foldered else "")
    return contents


def _with_more(contents: Contents, more: Contents, folder: str) -> Contents:
    """What lies there already stays."""
    taken = contents.children()

    def is_free(name: str) -> bool:
        return name.partition("/")[0] not in taken

    files = {folder + name: file for name, file in more.files.items() if is_free(folder + name)}
    folders = filter(None, [folder[:-1], *(folder + name for name in more.folders)])
    return Contents(
        dict(sorted((contents.files | files).items())),
        contents.folders.union(filter(is_free, folders)),
        contents.links,
    )


def zips_in(programs: Programs) -> list[str]:
    return [name for name in programs.sources if is_zip(name)][:_MOST_ZIPS_OPENED]


def holds_a_bot(archive: File) -> bool:
    with suppress(BotUnusable):
        programs = Programs(read_zip(archive).files)
        return any(could_play(name, programs) for name in candidates_in(programs))
    return False


def _holds_code(archive: File) -> bool:
    return any(kinds.is_source(name) or is_zip(name) for name in read_zip(archive).files)


def _is_the_bot(name: str, programs: Programs, zips: list[str]) -> bool:
    """Not a test or a spare; nor a manifest that has only zips, of which it says nothing, to speak for."""
    if base(name) in MANIFESTS:
        has_code = any(source.language for source in programs.sources.values())
        return has_code or any(base(archive) in programs[name].text for archive in zips)
    return is_plausible(name, programs) and not kinds.is_tool(base(name)) and not kinds.is_spare(base(name))
