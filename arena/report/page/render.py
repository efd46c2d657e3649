"""From a results file to the text of its page."""

import base64
import zlib
from typing import NamedTuple

from pydantic_core import to_json

from arena.report.page.assets import document
from arena.report.page.choice import Choice, choose
from arena.report.page.options import PageOptions
from arena.report.page.overview import overview
from arena.report.page.publishing import Publisher
from arena.report.page.replays import replay_data
from arena.report.page.rulebook import rulebook
from arena.results.reader import Results
from arena.results.standings import read_standings
from arena.text import printable


class Page(NamedTuple):
    html: bytes
    games: int
    replays: int


def render_page(results: Results, options: PageOptions) -> Page:
    standings = read_standings(results, by=options.by, anchor=options.anchor, without=options.without)
    games = list(results.games())
    publisher = Publisher(results)
    choice = choose(options.replays, results, games, standings)
    elements = _replay_elements(choice, results, publisher)
    run = {
        **overview(results, games, standings, publisher),
        "rulebook": rulebook(),
        "anchor": options.anchor and printable(options.anchor),
        "seed": printable(results.settings.seed) if options.with_seed else None,
        "replay_choice": printable(choice.description),
    }
    return Page(document("".join([_data_element("run", run), *elements])).encode(), len(games), len(elements))


def _replay_elements(choice: Choice, results: Results, publisher: Publisher) -> list[str]:
    elements: list[str] = []
    size = 0
    for games in choice.pairs:
        pair = [
            _data_element(f"game-{game.number}", replay_data(game, results.record(game.number), publisher))
            for game in games
        ]
        size += sum(map(len, pair))
        if choice.room is not None and size > choice.room:
            break
        elements += pair
    return elements


def _data_element(name: str, data: object) -> str:
    """Base64 holds nothing that HTML acts on, and a replay is unpacked only when it is opened."""
    packed = base64.b64encode(zlib.compress(to_json(data, inf_nan_mode="null"))).decode()
    return f'<script type="application/octet-stream" id="data-{name}">{packed}</script>\n'
