"""What a page is asked to show."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class PageOptions:
    """The flags of `arena report`."""

    by: str | None = None
    anchor: str | None = None
    without: Sequence[str] = ()
    replays: Sequence[str] = ()
    with_seed: bool = False
