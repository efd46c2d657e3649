"""What a move costs a Python Botzone bot that exits after each, beside the same bot kept alive.

python -m benchmarks.botzone_start FOLDER takes a bot whose __main__.py answers one request and exits.
The first moves of each deal, in which either may be starting up, are not counted.
Exits with 1 if the moves differ, or cost more than twice as much.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from benchmarks.timing import ARENA, cost_of

# Libraries stay loaded. The bot's own modules run again, from bytecode, since they expect to begin afresh.
_KEPT_ALIVE = """
import contextlib, io, json, os, sys
code, stdin = compile(open("__main__.py", "rb").read(), "__main__.py", "exec"), sys.stdin
whole, sys.dont_write_bytecode = json.loads(stdin.readline()), False
own = [name[:-3] for name in os.listdir() if name.endswith(".py") and name != "__main__.py"]
while True:
    for name in own:
        sys.modules.pop(name, None)
    sys.stdin = io.StringIO(json.dumps(whole) + "\\n")
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, {"__name__": "__main__"})
    print(output.getvalue(), ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", sep="", flush=True)
    whole["responses"].append(json.loads(output.getvalue().splitlines()[-1])["response"])
    whole["requests"].append(json.loads(stdin.readline()))
"""
_RUNS = {
    "started afresh": "python __main__.py; true",
    "forked": "python __main__.py",
    "kept alive": "python kept_alive.py",
}
GAMES = 4
_MOVES_TO_START = 2


def answer(bot: Path, games: list[list[str]]) -> tuple[float, list[object]]:
    """Milliseconds a move, and the moves."""
    seconds, moves = [], []
    with subprocess.Popen(
        [ARENA, "run", bot], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for requests in games:
            for number, request in enumerate(requests):
                began = time.perf_counter()
                print(request, file=process.stdin, flush=True)
                reply = process.stdout.readline()
                if _MOVES_TO_START < number < len(requests) - 1:
                    seconds.append(time.perf_counter() - began)
                moves.append(json.loads(reply)["cards"])
    return fmean(seconds) * 1000, moves


def main(source: str) -> int:
    costs, moves = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        bot, out = shutil.copytree(source, Path(folder, "bot")), Path(folder, "results.sqlite")
        (bot / "kept_alive.py").write_text(_KEPT_ALIVE)
        (bot / "bot.toml").write_text('protocol = "botzone"')
        flags = ("--rules", "modern", "--strikes", 100, "--move-time", 30, "--seed", 1, "--jobs", 1)
        cost_of([ARENA, "match", bot, "builtin:greedy", "--deals", GAMES, "--out", out, *flags])
        games = [
            cost_of([ARENA, "transcript", out, "--game", 2 * pair + 1, "--seat", 0]).output.splitlines()
            for pair in range(GAMES)
        ]
        for name, run in _RUNS.items():
            (bot / "bot.toml").write_text(f'protocol = "botzone"\nrun = "{run}"\n')
            costs[name], moves[name] = answer(bot, games)
            print(f"{name:15} {costs[name]:6.1f} ms a move")
    ratio, same = costs["forked"] / costs["kept alive"], moves["forked"] == moves["started afresh"]
    print(
        f"{ratio:.2f}× (target: at most 2×); {'the same' if same else 'other'} moves as when started afresh"
    )
    return int(ratio > 2 or not same)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
