"""`replay` and the results of deals, against the game that made the events."""

import random

import pytest
from card_table import random_move, stacked_deck

from arena.referee.figures import deal_results
from arena.referee.record import DealResult
from arena.tractor import CLASSIC, MODERN, Trump
from arena.tractor.record import Record
from arena.tractor.replay import Position, replay
from arena.tractor.scoring import settle
from arena.tractor.stacked import StackedGame
from arena.tractor.view import seen_by

DEALS = 4
over_games = pytest.mark.parametrize("seed", range(12))


def decisions(seed):
    """A game after 0 to 3 redeals, at each of its decisions for some deals, and once more at the end."""
    rng = random.Random(seed)
    redeals = seed % 4
    game = StackedGame([stacked_deck()] * redeals, rules=(CLASSIC, MODERN)[seed // 4 % 2], seed=str(seed))
    while game._number <= DEALS and not game.reason:
        yield game
        game.apply(() if game._number == 1 and game._attempt < redeals else random_move(game, rng))
    yield game


def table_of(game):
    hands = game._drawing.hands if game.phase == "declare" else map(game.hand, range(4))
    return {
        "deal": (game._number, game._attempt, game._drawing.rank, game._drawing.first, game.levels),
        "drawing": game.phase == "declare",
        "trump": game.trump or Trump(game._drawing.rank, None),
        "starter": game.starter or 0,
        "turn": None if game.phase == "declare" else game.turn,
        "trick": list(game.trick),
        "hands": list(map(sorted, hands)),
    }


def in_the_open(position):
    return {
        "deal": (position.number, position.redeals, position.rank, position.first_drawer, position.levels),
        "drawing": position.drawing,
        "trump": position.trump,
        "starter": position.starter,
        "turn": None if position.drawing else (position.leader + len(position.trick)) % 4,
        "trick": [(play["seat"], play["cards"]) for play in position.trick],
    }


@over_games
def test_a_position_is_the_games_own_at_every_decision(seed):
    tables = {}
    for game in decisions(seed):
        if not game.reason:
            tables[len(game.events)] = table_of(game)
    game.events.append({"type": "fault", "seat": 0, "kind": "illegal", "detail": "changes nothing"})
    seat, seats_position = seed % 4, Position()
    for index, (position, event) in enumerate(replay(Record(game.events, []))):
        assert event is game.events[index]
        assert in_the_open(seats_position) == in_the_open(position)
        if table := tables.pop(index, None):
            hands = [sorted(position.hand(holder)) for holder in range(4)]
            assert in_the_open(position) | {"hands": hands} == table
        for seen in seen_by(seat, [event]):
            seats_position.advance(seen)
    assert not tables


@over_games
def test_each_finished_deal_has_its_result(seed):
    begun = []
    for game in decisions(seed):
        if game.phase == "bury":
            begun.append((game._deal, *table_of(game)["deal"]))
    expected = []
    for deal, number, redeals, rank, first, levels in begun[:DEALS]:
        points = deal.points + deal.bonus
        new_levels, next_starter = settle(levels, deal.starter, points, game.rules)
        winners = next_starter % 2
        worth = (new_levels[winners] - levels[winners] + (winners != deal.starter % 2)) * (1, -1)[winners]
        expected.append(
            DealResult(number, redeals, rank, first, deal.starter, deal.trump.suit, points, worth)
        )
    assert expected[0].redeals >= seed % 4
    assert deal_results(Record(game.events, [])) == expected


def test_the_stored_winner_of_a_trick_is_believed():
    *_, game = decisions(0)
    end = next(index for index, event in enumerate(game.events) if event["type"] == "trick")
    loser = (game.events[end]["winner"] + 1) % 4
    *_, (position, _) = replay(Record([*game.events[:end], game.events[end] | {"winner": loser}], []))
    assert position.leader == loser
