"""Requests, views and bots from a `Game`, and games from decks and records."""

import json
import random
import sys

import pytest
from support import ROOT

from arena.sdk import Bot, View, play_game, play_on
from arena.tractor import CLASSIC, DECK, MODERN, Game, Trump
from arena.tractor.view import Requests

sys.path.insert(0, str(ROOT / "tests/tractor"))
from card_table import cards, ending, random_move


class Keeper(Bot):
    def start(self, request):
        self.views, self.events = [], []

    def observe(self, event):
        self.events.append(event)

    def play(self, view):
        self.views.append(view)
        return self.rng.choice(view.options)

    declare = bury = play


def piped(value):
    return json.loads(json.dumps(value))


def known(view, *, but=()):
    return {
        name: value
        for name in dir(view)
        if name[0] != "_" and name not in but and not callable(value := getattr(view, name))
    }


def random_game(seed, rules=CLASSIC, format="game", decisions=300):
    """Yields it before each decision."""
    game, rng = Game(seed, rules=rules, format=format), random.Random(seed)
    for _ in range(decisions):
        if game.reason:
            return
        yield game
        game.apply(random_move(game, rng))


@pytest.mark.parametrize(("rules", "format"), [(CLASSIC, "game"), (MODERN, "deal")])
def test_a_games_request_and_view_are_those_of_a_bot_behind_a_pipe(rules, format):
    bots, requests = [Keeper() for _ in range(4)], None
    for game in random_game(1, rules, format):
        if requests is None:
            requests = Requests(game)
            for seat, bot in enumerate(bots):
                bot._reply(piped(requests.start(seat, 1, 0, 0, 0)))
        sent = piped(requests.decision(11000 if format == "game" else 2000))
        bots[game.turn]._reply(sent)
        assert game.request() == game.copy().request() == sent
        assert known(View.of(game)) == known(bots[game.turn].views[-1])


def test_what_a_bot_does_to_its_request_and_events_changes_no_game():
    class Vandal(Bot):
        def observe(self, event):
            event.get("cards", []).clear()
            event.clear()

        def play(self, view):
            for event in view.request["events"]:
                event.clear()
            view.request["hand"].clear()
            return view.options.pop(0)

    plain = play_game([Bot() for _ in range(4)], 1, format="deal")
    assert play_game([Vandal() for _ in range(4)], 1, format="deal").events == plain.events


def test_bots_play_on_from_any_position_and_leave_it_as_it_was():
    for number, game in enumerate(random_game(2, format="deal")):
        if number % 9:
            continue
        bots, before = [Keeper() for _ in range(4)], piped(game.events)
        finished = play_on(bots, game, seed=number)
        assert finished.phase == "end"
        assert piped(game.events) == before == piped(finished.events[: len(before)])
        assert known(bots[game.turn].views[0], but=["request"]) == known(View.of(game), but=["request"])
        assert [event["type"] for event in bots[0].events if event["type"] in ("deal", "score")] == [
            "deal",
            "score",
        ]
        assert play_on(bots, game, seed=number).events == finished.events


def test_a_guessed_position_remembers_what_the_table_has_seen():
    for game in random_game(3, format="deal"):
        if game.phase == "declare":
            continue
        position = View.of(game).position([game.hand(seat) for seat in range(4)])
        twin = game.copy()
        for _ in range(3):
            if not twin.reason:
                assert known(View.of(position), but=["request"]) == known(View.of(twin), but=["request"])
                position.apply(twin.options()[-1])
                twin.apply(twin.options()[-1])


def test_a_made_up_position_has_a_view_and_can_be_played_on():
    game = ending("AH", "2S", "KH 5C", "3H 4H", trick=[["QH"], ["3S"]])
    view = View.of(game)
    assert (view.seat, view.hand_sizes, view.voids[1], view.buried) == (2, (1, 1, 2, 2), {"H"}, ())
    assert sorted(view.unseen) == sorted(cards("AH 2S 3H 4H 2D 2D 3D 3D 4D 4D 6D 6D"))
    position = "seat 2 to play; Trump('7', 'C'); starter 0; levels (7, 7); attackers 0; trick 0: QH, 1: 3S"
    assert repr(view) == f"<View: {position}; seat 2 holds KH 5C>"
    hands = "seat 0 holds AH; seat 1 holds 2S; seat 2 holds KH 5C; seat 3 holds 3H 4H"
    assert repr(game) == f"<Game: {position}; {hands}>"
    finished = play_on([Bot() for _ in range(4)], game)
    assert repr(finished) == "<Game over: team 0 won; levels (10, 7); attackers 0>"
    for ask in (Game.request, View.of):
        with pytest.raises(ValueError, match="the game is over"):
            ask(finished)


def test_a_game_from_decks():
    game = Game.from_decks([DECK], format="deal", level=3, starter=2)
    assert game.events[0]["hands"][1] == DECK[25:50]
    assert repr(game).startswith(
        "<Game: seat 0 to declare; Trump('3', None); starter 2; levels (3, 3); seat 0"
    )
    while game.phase == "declare":
        game.apply([])
    assert (game.trump, game.request()["talon"]) == (Trump("3", "S"), list(DECK[100:]))
    for decks, options in (
        ([DECK[1:]], {}),
        (DECK, {}),
        ([DECK], {"level": 5}),
        ([], {"format": "deal", "level": 15}),
    ):
        with pytest.raises(ValueError, match=r"108 cards|level"):
            Game.from_decks(decks, **options)


@pytest.mark.parametrize("format", ["game", "deal"])
def test_a_record_gives_back_each_position(format):
    positions = {len(game.events): game.copy() for game in random_game(4, MODERN, format)}
    last = positions[max(positions)]
    record = {"events": piped(last.events)}
    assert Game.from_record(record, rules=MODERN).events == last.events
    for index, event in list(enumerate(record["events"]))[::3]:
        if event["type"] in ("declare", "bury", "play"):
            assert repr(Game.from_record(record, rules=MODERN, before=index)) == repr(positions[index])
    with pytest.raises(ValueError, match=r"does not fit the classic rules .* give the run's `rules=`"):
        Game.from_record(record)
    with pytest.raises(ValueError, match="event 0 is a deal"):
        Game.from_record(record, before=0)
