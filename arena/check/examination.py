"""A check from the build to the last game."""

from collections.abc import Callable, Sequence

from arena.analysis.coach import check_answer
from arena.building.build import build
from arena.building.cache import open_cache
from arena.check.candidate import Candidate, Exchange
from arena.check.findings import Failure, Findings
from arena.check.position_requests import Position
from arena.check.position_trials import put_position
from arena.check.scenes import SCENES, Scene
from arena.check.scripted import ScriptedPlayer
from arena.check.session import Session
from arena.check.silence import FirstReplies, held_back
from arena.check.situations import Situation
from arena.processes.launch import Confinement
from arena.processes.pool import open_pool
from arena.protocol.faults import Fault, quote
from arena.referee.conditions import Conditions
from arena.referee.players import Player
from arena.referee.table import play_game
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.tractor import Rules
from arena.tractor.cards import spell
from arena.tractor.seeds import bot_seeds
from arena.tractor.timing import Clock

# Of the bot's thinking. A slower bot gets a part of the whole game, and repeats fewer games.
_SECONDS_FOR_WHOLE_GAME = 3.0
_SECONDS_FOR_REPEATS = 1.0
_SCENES_OF_OTHERS = 2
_SECONDS_TO_EXIT = 1.0
_MOVES_IN_A_CLOSE_GAME = 650


async def examine(
    hand_in: HandIn,
    confinement: Confinement,
    rules: Rules,
    clock: Clock,
    positions: Sequence[Position],
    tell: Callable[[str], None],
) -> Findings:
    """Any `positions` take the place of the games. `tell` is given a few words on what is going on."""
    tell("building")
    with open_cache() as cache:
        try:
            launch = await build(hand_in, confinement, cache)
        except BotUnusable as reason:
            return Findings(build_problem=str(reason))
        async with open_pool(memory=confinement.memory) as pool:
            if positions:
                tell("positions")
                return Findings(answers=[await put_position(one, pool, launch, clock) for one in positions])
            first_replies = FirstReplies(
                pool, launch, lambda seconds: tell(f"waiting up to {seconds:g} s for its first reply")
            )
            return await _Examination(first_replies, rules, clock, tell).run()


class _Examination:
    def __init__(
        self, first_replies: FirstReplies, rules: Rules, clock: Clock, tell: Callable[[str], None]
    ) -> None:
        self.first_replies = first_replies
        self.rules = rules
        self.clock = clock
        self.tell = tell
        self.findings = Findings(passed={Situation.BUILD})
        self.candidate = Candidate(first_replies, self.findings)

    async def run(self) -> Findings:
        games = []
        for number, scene in enumerate(SCENES, 1):
            self.tell(f"game {number} of {len(SCENES)}")
            await self._play(scene, self.candidate)
            self.findings.games += 1
            if self.candidate.fault:
                self.findings.failure = await self._look_into(self.candidate.fault, scene)
                return self.findings
            games.append(self.candidate.exchanges)
        self.candidate.dismiss()
        self.tell("the same games again")
        await self._repeat(games)
        if not self.findings.failure:
            self.tell("games that another has played")
            await self._play_on_from_others()
        self._judge_pace()
        self.findings.passed.add(Situation.ONLY_REPLIES)
        return self.findings

    async def _play(self, scene: Scene, candidate: Candidate) -> None:
        times = self.findings.move_seconds
        earlier = len(times)
        game = scene.game(self.rules)
        players: list[Player] = [
            ScriptedPlayer(scene, lambda: sum(times[earlier:]) > _SECONDS_FOR_WHOLE_GAME) for _ in range(4)
        ]
        players[scene.seat] = candidate
        candidate.sit_down(game, novelties=scene.with_novelties)
        conditions = Conditions(game.format, self.rules, self.clock)
        await play_game(game, players, bot_seeds(scene.name, []), conditions)
        if game.reason and game.format == "game" and candidate is self.candidate:
            self.findings.passed.add(Situation.WHOLE_GAME)

    async def _look_into(self, fault: Fault, scene: Scene) -> Failure:
        session, facing = self.candidate.session, self.candidate.facing
        # Whatever it has coped with before is the less likely cause.
        situations = (facing - self.findings.passed) or facing
        if session is None:
            return Failure(situations, fault)
        failure = await _failure(session, situations, fault)
        reused = sum(request["type"] == "start" for request in session.requests) > 1
        if reused and fault.kind != "timeout":
            fresh = Candidate(self.first_replies, Findings())
            await self._play(scene, fresh)
            if not fresh.fault and _agree(self.candidate.exchanges, fresh.exchanges):
                failure.stale, failure.situations = True, {Situation.SECOND_GAME}
        return failure

    async def _repeat(self, games: Sequence[Sequence[Exchange]]) -> None:
        """Send games again, each to a new process. The first also shows what the end of input does."""
        spent = 0.0
        for exchanges in games:
            session = await Session.open(self.first_replies.pool, self.first_replies.launch)
            try:
                spent += await self._compare(session, exchanges)
            except Fault as fault:
                self.findings.failure = await _failure(session, {Situation.SAME_SEED}, fault)
                return
            if exchanges is games[0]:
                await self._end_input(session)
            session.close()
            if spent > _SECONDS_FOR_REPEATS or Situation.SAME_SEED in self.findings.warnings:
                break
        self.findings.passed.add(Situation.SAME_SEED)

    async def _compare(self, session: Session, exchanges: Sequence[Exchange]) -> float:
        spent = 0.0
        for request, first in exchanges:
            if request["type"] == "end":
                break
            allowed = self.clock.move + self.clock.bank if session.requests else self.clock.start
            second = await session.ask(request, allowed)
            spent += session.spent
            if sorted(first.cards) != sorted(second.cards):
                self.findings.warnings[Situation.SAME_SEED] = (
                    f"It answered one {request['type']} request with [{spell(first.cards)}], then with "
                    f"[{spell(second.cards)}]. If it takes its random choices from the seed in start, and "
                    "none from the clock, every game can be reproduced."
                )
                break
        return spent

    async def _play_on_from_others(self) -> None:
        """As a coach must, and a bot whose reply was replaced."""
        spent = 0.0
        for scene in SCENES[:_SCENES_OF_OTHERS]:
            game, others = scene.game(self.rules), [ScriptedPlayer(scene, lambda: False) for _ in range(4)]
            await play_game(game, others, bot_seeds(scene.name, []), Conditions(game.format, self.rules))
            start, *requests = others[scene.seat].requests
            assert start["type"] == "start"
            session = await Session.open(self.first_replies.pool, self.first_replies.launch)
            try:
                await session.ask(start | {"params": self.candidate.params}, self.clock.start)
                for request in requests:
                    if request["type"] != "start" and request["type"] != "end":
                        reply = await session.ask(request, self.clock.move + self.clock.bank)
                        spent += session.spent
                        check_answer(request, tuple(reply.cards), self.rules)
            except Fault as fault:
                self.findings.warnings[Situation.OTHER_HISTORY] = (
                    f"Told that its seat had played otherwise than it answered, it failed ({fault}). It can "
                    "play, but cannot coach or be tested on positions. Take your own moves from the events, "
                    "and your cards from `hand`."
                )
            session.close()
            if spent > _SECONDS_FOR_REPEATS or Situation.OTHER_HISTORY in self.findings.warnings:
                break
        self.findings.passed.add(Situation.OTHER_HISTORY)

    async def _end_input(self, session: Session) -> None:
        session.end_input()
        await session.replies_within(_SECONDS_TO_EXIT)
        self.findings.passed.add(Situation.END_OF_INPUT)
        if session.exit_status is None:
            advice = "It was still running, so the arena has to kill it. Leave the loop when stdin ends."
        elif session.exit_status:
            last_line = quote(b"".join(session.take_stderr().strip().splitlines()[-1:]))
            advice = f"It exited with status {session.exit_status}, which costs no game. {last_line}"
        else:
            return
        self.findings.warnings[Situation.END_OF_INPUT] = advice

    def _judge_pace(self) -> None:
        times, clock = self.findings.move_seconds, self.clock
        overrun = sum(max(0.0, seconds - clock.move) for seconds in times) / len(times)
        self.findings.passed.add(Situation.CLOCK)
        if overrun * _MOVES_IN_A_CLOSE_GAME > clock.bank:
            self.findings.warnings[Situation.CLOCK] = (
                f"At this pace its bank of {clock.bank:g} s is gone after {clock.bank / overrun:.0f} moves, "
                f"and a close game has about {_MOVES_IN_A_CLOSE_GAME}. Think less, or watch time_ms."
            )


async def _failure(session: Session, situations: set[Situation], fault: Fault) -> Failure:
    failure = Failure(situations, fault, session.requests, session.output(), session.take_stderr())
    failure.held_back = await held_back(session, fault)
    return failure


def _agree(first: Sequence[Exchange], second: Sequence[Exchange]) -> bool:
    """Whether two tries at a game took the same course, as far as both went."""
    pairs = zip(first, second, strict=False)
    return all(sorted(one.cards) == sorted(other.cards) for (_, one), (_, other) in pairs)
