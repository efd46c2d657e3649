"""From paths on the command line to named hand-ins."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.submissions.contents import entries_of
from arena.submissions.downloads import upload_named, upload_of
from arena.submissions.errors import BotUnusable, BrokenManifest, PassedOver
from arena.submissions.examples import BUILTIN_PREFIX, builtin_bots
from arena.submissions.field import Field
from arena.submissions.folders import Sorted, sort_out
from arena.submissions.hand_in import HandIn, Refused, Variant
from arena.submissions.items import Item, examine
from arena.submissions.kinds import USUAL_STEMS, is_spare, stem
from arena.submissions.litter import ResultsFiles, is_litter
from arena.submissions.names import with_names
from arena.submissions.one_or_many import Folder
from arena.submissions.parameters import values_in_force
from arena.submissions.resubmissions import latest_uploads
from arena.submissions.revisions import at_revision
from arena.submissions.variants import Spelling, read_spelling
from arena.submissions.zips import is_zip
from arena.text import printable, shorten


def find_bots(
    paths: Sequence[str], *, results: Path | None = None, may_be_one: bool = False, forgiving: bool = False
) -> Field:
    """Each path is a bot or a folder of bots. A lone one is the latter, unless it `may_be_one` and is.

    `results` is the file of the run, which is no part of any bot. If `forgiving`, a folder may be
    empty, and a broken manifest excludes only its bot.
    """
    finder = _Finder(ResultsFiles(results), forgiving)
    with_suffix = [text for text in dict.fromkeys(paths) if finder.spelling(text).suffix]
    if len(paths) == 1 and not with_suffix:
        finder.take_alone(paths[0], may_be_one)
    else:
        finder.take_several([text for text in paths if text not in with_suffix])
    typed = frozenset(map(absolute, paths))
    latest, earlier = latest_uploads(list(finder.found.values()), typed)
    # Not by the paths themselves, which Windows compares without regard to case.
    found = sorted([*latest, *map(finder.one_bot, with_suffix)], key=lambda one: one.path.parts)
    passed_over = list(dict.fromkeys(one for one in finder.passed_over if one.path not in finder.found))
    field = Field(passed_over=[*passed_over, *earlier], remarks=finder.remarks, typed=typed)
    return field.holding(with_names(found, finder.builtins))


def find_each(paths: Sequence[str], *, results: Path | None = None) -> list[HandIn]:
    """One bot for each path, in the order given, under distinct names even if a path is given twice."""
    finder = _Finder(ResultsFiles(results))
    found = [finder.one_bot(text) for text in paths]
    return [one for one in with_names(found, finder.builtins) if isinstance(one, HandIn)]


class _Finder:
    def __init__(self, results: ResultsFiles, forgiving: bool = False) -> None:
        self._forgiving = forgiving
        self._results = results
        self.found: dict[Path, HandIn | Refused] = {}
        self.builtins: set[Path] = set()
        self.passed_over: list[PassedOver] = []
        self.remarks: list[str] = []

    def spelling(self, text: str) -> Spelling:
        return read_spelling(text, self._exists)

    def one_bot(self, text: str) -> HandIn:
        spelling = self.spelling(text)
        typed_values, exact_suffix = spelling.typed_values(), spelling.suffix
        if spelling.revision is None:
            item = self._locate(spelling.path)
        elif text.startswith(BUILTIN_PREFIX):
            raise ArenaError(f"{printable(text)}: an example bot has no revisions; leave the @ part out")
        else:
            item, commit = at_revision(absolute(spelling.path), spelling.revision, text)
            exact_suffix = f"@{commit}{spelling.settings}"
        hand_in = self._read_one(spelling.path, item)
        if not spelling.suffix:
            return hand_in
        try:
            params = values_in_force(hand_in.reading.manifest.params, typed_values)
        except ValueError as error:
            raise ArenaError(printable(f"{shorten(text, 200)}: {error}")) from None
        return replace(hand_in, variant=Variant(spelling.suffix, exact_suffix, params))

    def _read_one(self, text: str, item: Item) -> HandIn:
        if item.is_folder and not text.startswith(BUILTIN_PREFIX):
            folder = Folder(item, self._results)
            packaged = [
                one for one in folder.packaged() if not is_zip(one.file_name) or upload_named(one.file_name)
            ]
            if packaged and not folder.declares_itself and not folder.has_main:
                players = [one.file_name for one in folder.players() if not is_spare(one.hand_in.name)]
                if len(players) > 1:
                    example = os.path.join(text, players[0])
                    raise ArenaError(
                        printable(f"{text} is a folder of bots; name one of them, such as {example}")
                    )
        siblings = self._with_siblings(item)
        examined = examine(siblings)
        if item.name in examined.replaced:
            # Whoever names an earlier upload wants that one.
            until = upload_of(item.name).order
            examined = examine([other for other in siblings if upload_of(other.name).order <= until])
        one = examined.hand_in
        if isinstance(one, Refused):
            raise ArenaError(f"{printable(text)}: {one.problem}")
        return one

    def take_alone(self, text: str, may_be_one: bool) -> None:
        item = self._locate(text)
        if text.startswith(BUILTIN_PREFIX) or not (item.is_folder or is_zip(item.name)):
            self._take_named([(text, item)])
            return
        folder = self._open(text, item)
        if len(folder.players()) < 2 and (folder.is_one_bot() or not item.is_folder) and folder.as_one.read:
            if may_be_one:
                self._add(Sorted([folder.as_one]))
                return
            self.remarks.append(f"{text} looks like one bot, but a lone path is read as a folder of bots")
        self._add_folder(text, folder)

    def take_several(self, paths: Sequence[str]) -> None:
        by_parent: dict[Path | None, list[tuple[str, Item]]] = defaultdict(list)
        for text in paths:
            item = self._locate(text)
            by_parent[None if text.startswith(BUILTIN_PREFIX) else item.path.parent].append((text, item))
        for parent, named in by_parent.items():
            if parent and self._is_all_of(parent, named):
                self._add(sort_out(_distinct(item for _, item in named), self._results))
            else:
                self._take_named(named)

    def _is_all_of(self, parent: Path, named: Sequence[tuple[str, Item]]) -> bool:
        """Whether these are what a shell makes of `parent/*`, and not just some folders of bots."""
        if parent == Path.cwd() or any(text.endswith(("/", os.sep)) for text, _ in named):
            return False
        missing = entries_of(parent).keys() - {item.name for _, item in named}
        if not all(map(self._goes_unseen, (parent / name for name in missing))):
            return False
        # `classes/*` may be folders of bots, and a lone folder may have been typed.
        return not all(item.is_folder and self._holds_several(item) for _, item in named)

    def _goes_unseen(self, path: Path) -> bool:
        return path.name.startswith(".") or is_litter(path.name) or self._results.include(str(path))

    def _holds_several(self, item: Item) -> bool:
        folder = Folder(item, self._results)
        is_a_class = not upload_named(item.name) and len(folder.players()) > 1 and not folder.is_one_bot()
        read = folder.as_one.read if is_a_class and not folder.packaged() else None
        return is_a_class and not (read and stem(read.reading.entry).lower() in USUAL_STEMS)

    def _take_named(self, named: Sequence[tuple[str, Item]]) -> None:
        downloads = [(text, item) for text, item in named if item.is_a_download(self._results)]
        for text, item in downloads:
            self._add_folder(text, self._open(text, item))
        named = [one for one in named if one not in downloads]
        files = [sibling for _, item in named if not item.is_folder for sibling in self._with_siblings(item)]
        self._add(sort_out(_distinct(files), self._results))
        for text, item in named:
            if text.startswith(BUILTIN_PREFIX):
                self._add(Sorted([examine([item])]))
            elif item.is_folder and is_litter(item.name):
                self._add(sort_out([item], self._results))
            elif item.is_folder:
                self._take_folder(text, self._open(text, item))
            elif isinstance(self.found.get(item.path), HandIn) and self._is_a_zip_of_players(item):
                self.remarks.append(f"{text} is taken as one bot; for each program in it to play, unpack it")

    def _is_a_zip_of_players(self, item: Item) -> bool:
        with suppress(BotUnusable, OSError):
            return is_zip(item.name) and len(Folder(item, self._results).players()) > 1
        return False

    def _take_folder(self, text: str, folder: Folder) -> None:
        if upload_named(folder.item.name) or folder.is_one_bot():
            if isinstance(folder.as_one.error, BrokenManifest) and not self._forgiving:
                raise ArenaError(f"{printable(text)}: {folder.as_one.error}")
            self._add(Sorted([folder.as_one]))
            if len(folder.players()) > 1:
                each = os.path.join(text, "*")
                self.remarks.append(
                    f"{text} is taken as one bot; for each program in it to play, write {each}"
                )
            return
        self._add_folder(text, folder)
        if folder.has_main or (folder.has_usual_name and not folder.packaged()):
            self.remarks.append(
                f"{text} is taken as a folder of bots; to make it one, put an empty bot.toml in it"
            )

    def _open(self, text: str, item: Item) -> Folder:
        if item.on_disk and item.is_folder and not os.access(item.path, os.R_OK | os.X_OK):
            raise ArenaError(f"cannot read the folder {printable(text)}; check its permissions")
        try:
            return Folder(item, self._results)
        except (BotUnusable, OSError) as error:
            raise ArenaError(f"{printable(text)}: {error}") from None

    def _add_folder(self, text: str, folder: Folder) -> None:
        if not folder.as_many.examined and not self._forgiving:
            raise ArenaError(f"{printable(text)} holds no bots; add some, or the examples with `arena init`")
        self._add(folder.as_many)

    def _add(self, found: Sorted) -> None:
        self.found |= {one.hand_in.path: one.hand_in for one in found.examined}
        self.passed_over += found.passed_over

    def _with_siblings(self, item: Item) -> list[Item]:
        """A file that a course site named stands for all the files of that student."""
        upload = upload_named(item.name)
        if item.is_folder or not upload:
            return [item]
        beside = self._item_at(item.path.parent)
        return [
            other
            for other in (beside.children(self._results) if beside else [item])
            if not other.is_folder and (its := upload_named(other.name)) and its.student == upload.student
        ] or [item]

    def _locate(self, text: str) -> Item:
        if text.startswith(BUILTIN_PREFIX):
            builtins = builtin_bots()
            if path := builtins.get(text.removeprefix(BUILTIN_PREFIX)):
                self.builtins.add(path)
                return Item.at(path, self._results)
            raise ArenaError(f"there is no {printable(text)}; the example bots are {', '.join(builtins)}")
        if item := text and self._item_at(absolute(text)):
            return item
        if text in builtin_bots():
            mend = f"for the example bot, write {BUILTIN_PREFIX}{text}"
        else:
            mend = "check the path, or make a folder of bots with `arena init`"
        raise ArenaError(f"{printable(text) or 'an empty path'} does not exist; {mend}")

    def _exists(self, text: str) -> bool:
        if text.startswith(BUILTIN_PREFIX):
            return text.removeprefix(BUILTIN_PREFIX) in builtin_bots()
        return self._item_at(absolute(text)) is not None

    def _item_at(self, path: Path) -> Item | None:
        """On disk, or in a zip of hand-ins."""
        if os.path.lexists(path):
            return Item.at(path, self._results)
        archive = next(
            (above for above in path.parents if is_zip(above.name) and os.path.isfile(above)), None
        )
        if archive is None:
            return None
        return Item.at(archive, self._results).member_at(path)


def absolute(text: str) -> Path:
    """Links are not resolved, so that a bot keeps the name under which it was entered."""
    return Path(os.path.realpath(text)) if ".." in Path(text).parts else Path(text).absolute()


def _distinct(items: Iterable[Item]) -> list[Item]:
    return list({item.path: item for item in items}.values())
