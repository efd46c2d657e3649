"""A bot that rates each allowed action with a small network. Training copies this file as its main.py."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.rl import ACTIONS, FIELDS, FINISH, PolicyBot
from arena.tractor import points

Floats = NDArray[np.float32]
Bytes = NDArray[np.int8]
Indices = NDArray[np.intp]

POINTS = np.array([points([card]) for card in ACTIONS[:FINISH]], np.float32)
_TRUMPS = 4
_SUITS = np.minimum(np.arange(FINISH) // 13, _TRUMPS).astype(np.int8)


def planes(observations: Bytes, field: str) -> Bytes:
    """By observation, seat and card."""
    return observations[:, FIELDS[field]].reshape(len(observations), -1, FINISH)


def count(cards: Bytes) -> Bytes:
    return np.einsum("...c->...", cards)  # type: ignore[no-any-return]


def of_hand(hand: Bytes, observations: Bytes) -> Floats:
    """How much better than usual a hand is, in a few ways."""
    trumps, strength = hand * observations[:, FIELDS["trump"]], observations[:, FIELDS["strength"]]
    plain, size = hand - trumps, count(hand)
    columns = [
        count(trumps) - size / 3,
        count(trumps * np.maximum(strength - 10, 0)) / 3 - size / 9,
        count(plain * np.maximum(strength - 9, 0)) / 2 - size / 12,
        count(hand >> 1) - size / 8,
        hand @ POINTS / 15 - size / 8,
    ]
    return (np.column_stack(columns) / 2).astype(np.float32)


def of_position(observations: Bytes) -> Floats:
    def field(name: str) -> Bytes:
        return observations[:, FIELDS[name]]

    trick, chosen = planes(observations, "trick"), field("chosen")
    is_burying, is_following = field("phase")[:, 1], count(trick[:, 2]) > 0
    columns: list[ArrayLike] = [
        *map(field, ("phase", "starter", "winner")),
        of_hand(field("hand"), observations),
        field("hand_sizes")[:, 0] / 12 - 1,
        field("points") / 16,
        count(trick) > 0,
        (trick @ POINTS).sum(1) / 10,
        count(trick[:, 2]) > 1,
        count(chosen) > 0,
        (field("buried") + chosen * is_burying[:, None]) @ POINTS / 20,
        is_following * 2 / (1 + count(field("unseen") * field("above") * (1 - field("trump")))),
        count(field("hand") * field("above")) > 0,
    ]
    return np.column_stack(columns).astype(np.float32)


def of_actions(observations: Bytes, position: Floats, rows: Indices, actions: Indices) -> Floats:
    """What each action's card is in its position. One network rates them all, so it learns quickly."""
    cards = np.minimum(actions, FINISH - 1)

    def field(name: str) -> Bytes:
        return observations[:, FIELDS[name]]

    def own(name: str) -> Bytes:
        return field(name)[rows, cards]

    suits = np.maximum(field("trump") * _TRUMPS, _SUITS)
    suit = suits[rows, cards]
    in_suit = suits[rows] == suit[:, None]
    unseen = field("unseen")[rows] * in_suit
    columns: list[ArrayLike] = [
        *map(own, ("unseen", "trump", "above")),
        # Whether it makes a pair of a chosen card, or stands beside one.
        3 * own("chosen"),
        3 * (count(field("chosen")) > 0)[rows] * (1 - own("chosen")),
        own("hand") - 1,
        own("strength") / 4 - 1.5,
        POINTS[cards] / 5,
        2 / (1 + count(unseen * (field("strength")[rows] > own("strength")[:, None]))),
        count(field("hand")[rows] * in_suit) / 4 - 1,
        count(unseen) / 10 - 1,
        field("voids").reshape(-1, 4, 5)[rows, 1:, suit],
    ]
    is_card = (actions != FINISH)[:, None]
    return np.hstack([np.column_stack(columns) * is_card, ~is_card, position[rows]], dtype=np.float32)


def forward(layers: list[Floats], inputs: Floats) -> list[Floats]:
    """The inputs, and what each layer makes of them. A layer's last row is its bias."""
    values = [inputs]
    for layer in layers:
        summed = values[-1] @ layer[:-1] + layer[-1]
        values.append(summed if layer is layers[-1] else np.maximum(summed, 0))
    return values


def main() -> None:
    layers = list(np.load(Path(__file__).with_name("weights.npz")).values())

    def best_action(observation: Bytes, mask: NDArray[np.bool_]) -> int:
        batch, allowed = observation[None], np.flatnonzero(mask)
        if len(allowed) == 1:
            return int(allowed[0])
        inputs = of_actions(batch, of_position(batch), np.zeros_like(allowed), allowed)
        return int(allowed[forward(layers, inputs)[-1].argmax()])

    PolicyBot(best_action).run()


if __name__ == "__main__":
    main()
