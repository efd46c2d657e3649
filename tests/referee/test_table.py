"""The referee with scripted players, whose time is only what they say it is."""

import itertools

import pytest
import trio
from pytest import approx

from arena.protocol.faults import Fault
from arena.protocol.replies import Reply
from arena.referee.conditions import Conditions
from arena.referee.players import Player, ProcessPlayer
from arena.referee.table import play_game
from arena.tractor import CLASSIC, Game
from arena.tractor.timing import Clock

NO_SUCH_PLAY = ["RJ"] * 3
CLOCK = Clock(move=1.0, bank=4.0, start=30.0)


class Scripted(Player):
    """Takes the last option. `at` has, by request id or type, other cards to send or a fault to have."""

    def __init__(self, times=(), at=None, note=None):
        self.spent = 0.0
        self.requests, self.allowed, self.left = [], [], []
        self._times = itertools.chain(times, itertools.repeat(0.0))
        self._at, self._note, self._cpu = at or {}, note, 100.0

    async def start(self, request_within, clock):
        return await self.answer(request_within(clock.start), clock.start)

    async def answer(self, request, allowed):
        self.requests.append(request)
        self.allowed.append(allowed)
        self._cpu += 0.5
        wanted = 9.0 if request["type"] == "start" else next(self._times)
        self.spent = min(wanted, allowed)
        if wanted > allowed:
            raise Fault("timeout", "too slow")
        cards = self._at.get(request["id"], self._at.get(request["type"], request["options"][-1]))
        if isinstance(cards, Fault):
            raise cards
        return Reply(id=request["id"], cards=list(cards), note=self._note)

    @property
    def cpu_seconds(self):
        return None if self.left else self._cpu

    def leave(self, *, in_good_order):
        self.left.append(in_good_order)
        return b"log of %d" % self.requests[0]["seat"]


def play(seated, clock=CLOCK, strikes=0):
    players = [seated.get(seat) or Scripted() for seat in range(4)]
    conditions = Conditions("deal", CLASSIC, clock, strikes)
    return trio.run(play_game, Game("table", format="deal"), players, [10, 11, 12, 13], conditions), players


def test_only_what_is_over_the_move_time_comes_out_of_the_bank_and_only_out_of_ones_own():
    times = [0.25, 1.0, 1.5, 0.75, 3.0, 2.5, 1.0]
    played, players = play({1: Scripted(times)})
    assert players[1].allowed[:9] == [30, 5, 5, 5, 4.5, 4.5, 2.5, 1, 1]
    assert [request["time_ms"] for request in players[1].requests] == [1000 * s for s in players[1].allowed]
    assert all(set(players[seat].allowed[1:-1]) == {5} for seat in (0, 2, 3))
    assert played.summary.forfeit is None
    assert [seat.seconds for seat in played.summary.seats] == [0, sum(times), 0, 0]


def test_with_no_move_time_the_bank_is_all_and_end_still_has_a_moment():
    played, players = play({2: Scripted([0.5, 0.25, 0.5])}, Clock(0, 1, 30))
    assert players[2].allowed == [30, 1, 0.5, 0.25]
    assert played.summary.forfeit[:2] == (2, "timeout") and played.summary.seats[2].seconds == 1
    assert (players[0].allowed[-1], players[0].requests[-1]["time_ms"]) == (0.2, 0)


def test_a_game_played_out_is_summed_up():
    played, players = play({})
    summary, (deal,) = played.summary, played.deals
    assert (summary.deals, summary.worth, summary.winner) == (1, deal.worth, int(deal.worth < 0))
    assert summary.reason != "forfeit" and summary.first_fault == {}
    moves = [len(player.requests) - 2 for player in players]
    assert [seat.moves for seat in summary.seats] == moves and summary.decisions == sum(moves)
    assert [seat.cpu_seconds for seat in summary.seats] == approx([count / 2 for count in moves])
    assert [player.requests[0]["seed"] for player in players] == played.record.seeds == [10, 11, 12, 13]
    assert [player.left for player in players] == [[True]] * 4 and played.record.ended == [0, 1, 2, 3]
    assert played.logs == [b"log of %d" % seat for seat in range(4)]


@pytest.mark.parametrize("seat", range(4))
@pytest.mark.parametrize("kind", ["timeout", "crash"])
def test_no_strike_forgives_a_reply_that_never_came(seat, kind):
    played, players = play({seat: Scripted(at={3: Fault(kind, "why")})}, strikes=5)
    summary, detail = played.summary, f"{players[seat].requests[-1]['type']} request 3: why"
    assert (summary.forfeit, summary.reason) == ((seat, kind, detail), "forfeit")
    assert summary.winner == (1, 0, 1, 0)[seat] and summary.first_fault == {seat: (kind, detail)}
    assert (summary.seats[seat].faults, summary.seats[seat].moves, summary.seats[seat].cpu_seconds) == (
        1,
        2,
        1,
    )
    assert players.pop(seat).left == [False]
    assert [(each.requests[-1]["winner"], each.left) for each in players] == [(summary.winner, [True])] * 3


def test_strikes_are_a_teams_and_put_the_first_option_in_place_of_a_bad_reply():
    def seated():
        bad = {2: NO_SUCH_PLAY, 3: Fault("malformed", "junk")}
        return {0: Scripted(at=bad), 2: Scripted(at={"play": NO_SUCH_PLAY}), 1: Scripted(at=bad)}

    played, _ = play(seated(), strikes=4)
    assert played.summary.forfeit[:2] == (2, "illegal")
    assert [seat.faults for seat in played.summary.seats] == [2, 2, 3, 0]
    assert played.summary.first_fault[0][0] == "illegal"
    played, _ = play({1: Scripted(at={"play": NO_SUCH_PLAY})}, strikes=2)
    assert played.summary.seats[1].faults == 3
    played, _ = play({seat: Scripted(at={"play": NO_SUCH_PLAY}) for seat in (1, 3)}, strikes=2)
    assert sum(seat.faults for seat in played.summary.seats) == 3

    played, players = play(seated(), strikes=99)
    events = played.record.events
    plays = [sorted(event["cards"]) for event in events if event["type"] == "play" and event["seat"] == 2]
    assert plays == [sorted(each["options"][0]) for each in players[2].requests if each["type"] == "play"]
    faults = [(event["seat"], event["kind"]) for event in events if event["type"] == "fault"]
    assert faults.count((0, "malformed")) == 1 and len(faults) == 4 + len(plays)
    declarations = sum(event["type"] == "declare" for event in events)
    assert played.record.decided_at == sorted(set(played.record.decided_at))
    assert len(played.record.decided_at) == len(faults) + declarations


def test_a_fault_is_recorded_at_its_decision_and_a_forfeit_moves_nothing():
    played, players = play({seat: Scripted(at={"declare": NO_SUCH_PLAY}) for seat in range(4)}, strikes=1)
    assert played.record.decided_at == list(range(played.summary.decisions - 1))
    assert sum(seat.faults for seat in played.summary.seats) == played.summary.decisions
    played, players = play({3: Scripted(at={"play": NO_SUCH_PLAY})})
    assert all(event["seat"] != 3 for event in played.record.events if event["type"] == "play")
    assert players[3].left == [False]


def test_players_who_never_yield_can_be_cancelled_within_a_hundred_decisions():
    class Cancelling(Scripted):
        async def answer(self, request, allowed):
            if request["type"] != "start":
                scope.cancel()
            return await super().answer(request, allowed)

    async def main():
        with scope:
            await play_game(Game("table"), players, range(4), Conditions(clock=CLOCK))

    scope, players = trio.CancelScope(), [Cancelling() for _ in range(4)]
    trio.run(main)
    assert scope.cancelled_caught and sum(len(player.requests) - 1 for player in players) == 100


def test_of_those_that_fail_to_start_the_first_seat_forfeits():
    played, players = play({1: Scripted(at={1: ["RJ"]}), 2: Scripted(at={1: Fault("crash", "gone")})})
    assert played.summary.forfeit[:2] == (1, "illegal") and played.summary.decisions == 0
    assert [player.left for player in players] == [[True], [False], [False], [True]]
    assert played.record.ended == [0, 3] and played.summary.seats[1].cpu_seconds is None


def test_a_fault_at_the_end_costs_only_the_process():
    played, players = play({3: Scripted(at={"end": Fault("crash", "gone")})})
    assert played.summary.forfeit is None and players[3].left == [False]


def test_a_note_is_cut_and_stays_with_its_move():
    played, _ = play({1: Scripted(note="n" * 201)})
    moves = [event for event in played.record.events if event["type"] in ("declare", "play")]
    assert {(move["seat"], move.get("note")) for move in moves} == {
        (0, None),
        (1, "n" * 200),
        (2, None),
        (3, None),
    }


class Reusing(ProcessPlayer):
    def __init__(self, used):
        self._process, self.history = used, []

    async def answer(self, request, allowed):
        self.history.append((allowed, request["time_ms"]))
        return await self._process.answer(request, allowed)

    def _take_used_process(self):
        return self._process is not None

    def _after_reuse(self, fault):
        self.history.append(fault and fault.kind)

    async def _take_new_process(self):
        self._process = Scripted()


@pytest.mark.parametrize(
    "used, history",
    [
        (None, [(30, 30_000)]),
        ({}, [(10, 10_000), None]),
        ({1: ["RJ"]}, [(10, 10_000), "illegal", (30, 30_000)]),
        ({1: Fault("crash", "gone")}, [(10, 10_000), "crash", (30, 30_000)]),
    ],
)
def test_a_used_process_has_a_moves_time_to_start_and_is_replaced_without_fault(used, history):
    def request_within(seconds):
        return {"id": 1, "type": "start", "options": [[]], "time_ms": seconds * 1000}

    player = Reusing(None if used is None else Scripted(at=used))
    assert trio.run(player.start, request_within, Clock(2, 8, 30)).cards == []
    assert player.history == history
