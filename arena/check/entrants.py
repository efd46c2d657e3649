"""Whether `arena check` was given one bot or many."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from arena.submissions.discovery import find_bots, find_each
from arena.submissions.enrolling import with_roster
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.items import Item
from arena.submissions.litter import ResultsFiles
from arena.submissions.one_or_many import Folder
from arena.submissions.roster import Person
from arena.submissions.zips import is_zip


def bots_to_check(paths: Sequence[str], roster: Sequence[Person] = ()) -> Sequence[HandIn | Refused]:
    if len(paths) > 1 or _holds_many(Path(paths[0]).absolute()):
        return with_roster(find_bots(paths), roster).everyone
    return find_each(paths)


def _holds_many(path: Path) -> bool:
    """A folder with a main file is one bot, and so is a zip, unless what is in it is beyond doubt."""
    if os.path.isdir(path) or (is_zip(path.name) and os.path.isfile(path)):
        with suppress(BotUnusable, OSError):
            folder = Folder(Item.at(path, ResultsFiles()), ResultsFiles())
            if folder.is_one_bot() or len(folder.as_many.examined) < 2:
                return False
            loose_files_count = folder.item.is_folder and not folder.has_main
            return len(folder.packaged()) > 1 or (loose_files_count and len(folder.players()) > 1)
    return False
