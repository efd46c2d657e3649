"""A game as it is kept."""

from dataclasses import dataclass, field

from arena.tractor.events import Event

BEFORE_ANY_DECISION = -1


@dataclass
class Record:
    """The events, with nothing hidden and with notes, and what else it takes to make every request again.

    Passes leave no event, so `decided_at` gives for each `declare` and `fault` event, in order, the number of
    its decision. `ended` lists the seats that were sent `end`.
    """

    events: list[Event]
    seeds: list[int]
    decided_at: list[int] = field(default_factory=list)
    ended: list[int] = field(default_factory=list)
