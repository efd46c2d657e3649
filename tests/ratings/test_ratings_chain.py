import pytest

from arena.ratings.chain import absorption_chance


@pytest.mark.parametrize("start", [1, 2, 170, 339])
def test_gamblers_ruin(start):
    def moves(purse):
        yield 0.501, True if purse == 339 else purse + 1
        yield 0.499, False if purse == 1 else purse - 1

    odds = 0.499 / 0.501
    assert absorption_chance(start, moves) == pytest.approx((1 - odds**start) / (1 - odds**340))


def test_endless_play_is_a_draw():
    moves = {
        "start": [(0.3, True), (0.2, True), (0.1, False), (0.4, "ping")],
        "ping": [(1, "pong"), (0, True)],
        "pong": [(1, "ping")],
    }
    assert absorption_chance("start", moves.get) == pytest.approx(0.7)
    assert absorption_chance("ping", moves.get) == 0.5


def test_states_0_and_1_are_not_the_ends():
    assert absorption_chance(0, {0: [(1, 1)], 1: [(0.25, True), (0.75, False)]}.get) == 0.25
