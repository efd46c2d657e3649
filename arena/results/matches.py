"""A match as its test sees it: pairs of single deals, from the first bot's side."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.ratings.sequential import DEFAULT_CAP, DEFAULT_MARGIN, MatchTest
from arena.referee.record import Summary
from arena.results.reader import Bot, Results
from arena.tractor.worth import MAX_WORTH, capped


class StoredMatch(NamedTuple):
    a: Bot
    b: Bot
    test: MatchTest


def new_test(
    deals: int | None = None, margin: float = DEFAULT_MARGIN, max_deals: int | None = None
) -> MatchTest:
    return MatchTest.fixed(margin, deals) if deals else MatchTest(margin, max_deals or DEFAULT_CAP)


def judge_pair(test: MatchTest, games: Sequence[tuple[Summary, int]]) -> None:
    """Each game comes with the first bot's team in it."""
    levels = points = 0.0
    for game, team in games:
        if game.forfeit:
            levels += (MAX_WORTH if game.winner == team else -MAX_WORTH) / 2
        else:
            levels += capped(-game.worth if team else game.worth) / 2
        for seat, figures in enumerate(game.seats):
            points += figures.attack_points / (2 if seat % 2 == team else -2)
    test.add(levels, None if any(game.forfeit for game, _ in games) else points)


def judge_stored(test: MatchTest, results: Results, a: Bot, b: Bot) -> None:
    """Give the test the stored pairs of these two, up to its verdict."""
    pair: list[tuple[Summary, int]] = []
    for game in results.games(of=[a]):
        if test.verdict:
            break
        if {bot.id for bot in game.bots} == {a.id, b.id}:
            pair.append((game.summary, [bot.id for bot in game.bots].index(a.id)))
            if len(pair) == 2:
                judge_pair(test, pair)
                pair = []


def latest_match(results: Results) -> StoredMatch | None:
    """As its latest sitting ran it. Format 1 does not say how that was, so its test is the default one."""
    if not results.settings.is_match:
        return None
    asked = results.last_arguments()
    active = {bot.name: bot for bot in results.bots().values() if bot.active}
    names = asked.get("bots") or next(
        (game.seats[:2] for game in results.games() if set(game.seats) == set(active)), []
    )
    if len(active) != 2 or set(names) != set(active):
        return None
    test = new_test(**{key: asked[key] for key in ("deals", "margin", "max_deals") if key in asked})
    match = StoredMatch(active[names[0]], active[names[1]], test)
    judge_stored(test, results, match.a, match.b)
    return match
