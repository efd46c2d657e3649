"""Playouts, guesses at the hidden cards, and the costs that are made of them."""

from collections import Counter
from dataclasses import replace
from itertools import chain, islice
from random import Random

import pytest
from wild_games import wild_deals

from arena.analysis import playouts
from arena.analysis.costs import closer_look, cost_of_deal
from arena.analysis.declaring import costs_of_the_course
from arena.analysis.playouts import Playouts, World
from arena.analysis.policy import Policy
from arena.analysis.worlds import possible_worlds
from arena.tractor import CLASSIC, Game, Trump
from arena.tractor.cards import DECK, PACK


class Recording(Policy):
    def __init__(self, trump):
        super().__init__(trump)
        self.moves, names = [], trump.sort(PACK)
        for name in ("_lead", "_follow_single", "_follow_pair"):

            def recorded(*arguments, choose=getattr(self, name)):  # noqa: B008
                codes = choose(*arguments)
                self.moves.append([names[code // 2] for code in codes])
                return codes

            setattr(self, name, recorded)


@pytest.mark.parametrize("seed", range(6))
def test_the_plain_player_moves_legally_and_scores_as_the_referee_does(seed, monkeypatch):
    rng, tried = Random(seed), 0
    for deck in (decks[-1] for decks in wild_deals(seed)):
        for decision in deck.decisions[::3]:
            view = deck.view(decision)
            trick = [cards for _, cards in view.trick]
            lead = [*trick, decision.played][0]
            if view.phase == "declare" or (view.phase == "play" and (len(lead) > 2 or len(set(lead)) > 1)):
                continue
            policy, world = Recording(view.trump), next(possible_worlds(view, rng))
            monkeypatch.setattr(playouts, "policy_under", lambda _, policy=policy: policy)
            table = Playouts(view.rules, view.trump, view.starter, view.seat, trick)
            (margin,) = table.margins(world, [decision.played], 1 - view.starter % 2)
            game = view.position(world.hands)
            for cards in (decision.played, *policy.moves):
                game.apply(cards)
            assert game.reason and game.points - view.points == margin + 77.5
            tried += 1
    assert tried > 20


def test_a_throw_is_refereed_and_the_talon_counts():
    trump, buried = Trump("2", "C"), ("KD", "3D", "3D", "4D", "4D", "6D", "6D", "7D")
    hands = [("3S", "4S"), ("AH", "QH"), ("KH", "3H"), ("4H", "5H")]
    table = Playouts(CLASSIC, trump, starter=0, seat=1)
    game = Game.from_position(hands=hands, buried=buried, trump=trump, starter=0, levels=[2, 2], leader=1)
    for cards in (("AH", "QH"), ("KH",), ("4H",), ("3S",), ("3H",), ("5H",), ("4S",), ("AH",)):
        game.apply(cards)
    assert game.points == -10 + 5 + 2 * 10
    assert table.margins(World(hands, buried), [("AH", "QH")], 1) == [game.points - 77.5]
    assert table.margins(World(hands, buried), [("AH", "QH")], 0) == [77.5 - game.points]


@pytest.mark.parametrize("seed", range(4))
def test_guessed_worlds_fit_what_the_seat_knows_and_vary(seed):
    deck = wild_deals(seed)[0][-1]
    for view in [deck.view(one) for one in deck.decisions if one.kind != "declare"][::5]:
        worlds = list(islice(possible_worlds(view, Random(seed)), 5))
        for world in worlds:
            played = (cards for trick in (*view.tricks, view.trick) for _, cards in trick)
            assert Counter(chain(*world.hands, world.buried, *played)) == Counter(DECK)
            assert tuple(map(len, world.hands)) == view.hand_sizes and world.hands[view.seat] == view.hand
            for seat, hand in enumerate(world.hands):
                assert not view.voids[seat] & set(map(view.trump.suit_of, hand))
                assert not any(
                    hand.count(c) == 2 and view.trump.suit_of(c) in view.pairless[seat] for c in hand
                )
                assert Counter(view.shown[seat]) <= Counter(hand + world.buried)
        assert len(view.hand) < 4 or len({tuple(map(frozenset, world.hands)) for world in worlds}) > 1


def test_the_cost_of_a_move_does_not_depend_on_the_hidden_cards():
    deck, kinds = wild_deals(5)[1][-1], set()
    for decision in deck.decisions:
        other = next(option for option in [*decision.request["options"], None] if option != decision.played)
        if other is None or decision.kind in kinds:
            continue
        kinds.add(decision.kind)
        decision = replace(decision, advised=other)
        blind = replace(deck, deal=deck.deal | {"hands": None, "talon": None})
        blind.events = deck.events[: decision.event - deck.first_event]
        blind.events[0] = blind.deal
        assert closer_look(blind, decision, 6) == closer_look(deck, decision, 6)
    assert kinds >= {"lead", "follow", "declare"}


def test_agreement_costs_nothing_and_a_difference_is_charged_to_its_kind():
    (deck,) = wild_deals(4)[1]
    assert set(cost_of_deal([deck], False).by_kind.values()) == {0}
    (at,) = [at for at, one in enumerate(deck.decisions) if one.kind == "bury"]
    burial = deck.decisions[at]
    deck.decisions[at] = replace(burial, played=burial.request["hand"][-8:], advised=burial.played)
    costs = cost_of_deal([deck], False)
    assert costs.by_kind.pop("bury") > 15 and set(costs.by_kind.values()) == {0}
    assert list(costs.marks) == [(0, at)]


def test_declaring_the_same_trumps_later_costs_nothing():
    for seed in range(30):
        (deck,) = wild_deals(seed)[1]
        shown = [one for one in deck.decisions if one.kind == "declare" and one.played]
        earlier = [one for one in deck.decisions if shown and one.event <= shown[0].event and not one.played]
        earlier = [
            one for one in earlier if one.seat == shown[0].seat and shown[0].played in one.request["options"]
        ]
        if len(shown) == 1 and len(earlier) > 1:
            sooner = [replace(one, advised=shown[0].played) for one in earlier]
            assert set(islice(costs_of_the_course(replace(deck, decisions=sooner), Random(1)), 3)) == {0}
            return
    pytest.fail("no deal had such a declaration")
