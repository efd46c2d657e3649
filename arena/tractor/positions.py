"""Whether a position that a caller made up could occur, and a position in words."""

from __future__ import annotations

from arena.tractor.cards import PACK, TALON_SIZE, Cards, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Protocol

    from arena.tractor.trump import Trump

    class Public(Protocol):
        """What a `Game` and a `View` both tell."""

        phase: str
        starter: int | None
        levels: tuple[int, int]

        @property
        def points(self) -> int: ...

        @property
        def trick(self) -> tuple[tuple[int, Cards], ...]: ...


def check_position(
    hands: Sequence[Sequence[str]],
    buried: Sequence[str],
    starter: int,
    leader: int,
    trick: Sequence[Sequence[str]],
) -> None:
    if len(hands) != 4 or len(trick) > 3 or len(buried) not in (0, TALON_SIZE):
        raise ValueError(
            f"a position has 4 hands, at most 3 plays in the trick and {TALON_SIZE} buried cards"
        )
    if not buried and (trick or leader != starter):
        raise ValueError("until the talon is buried, nothing is played and the starter is the leader")
    sizes = [len(hand) for hand in hands]
    sizes[starter] -= TALON_SIZE - len(buried)
    for offset, cards in enumerate(trick):
        sizes[(leader + offset) % 4] += len(cards)
    if len(set(sizes)) != 1 or sizes[0] < 1 or len(set(map(len, trick))) > 1:
        raise ValueError(f"every seat must have begun the trick with the same number of cards, not {sizes}")
    unused = dict.fromkeys(PACK, 2)
    for group in (*hands, buried, *trick):
        for card in group:
            if not unused.get(card):
                raise ValueError(f"{card!r} is no card, or is in the position more than twice")
            unused[card] -= 1


def described(now: Public, turn: int, trump: Trump, hands: Mapping[int, Cards]) -> str:
    parts = [f"seat {turn} to {now.phase}", repr(trump), f"starter {now.starter}", f"levels {now.levels}"]
    if now.phase == "play":
        parts.append(f"attackers {now.points}")
    if now.trick:
        parts.append("trick " + ", ".join(f"{seat}: {spell(cards)}" for seat, cards in now.trick))
    parts += [f"seat {seat} holds {spell(trump.sort(hand)) or 'nothing'}" for seat, hand in hands.items()]
    return "; ".join(parts)
