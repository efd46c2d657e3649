"""The time charged beside four busy loops on the same core, against that on an idle one. Linux only.

python -m benchmarks.fair_clock exits with 1 if any kind of bot is more than 10% off.
"""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import trio

from arena.processes.launch import Launch
from arena.processes.pool import open_pool

LOOPS = 4
SECONDS_A_KIND = 0.6

_BOT = """
import os, sys, threading, time
def think(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
def in_threads(count, seconds):
    threads = [threading.Thread(target=think, args=[seconds]) for _ in range(count)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
def in_a_child(seconds):
    if not os.fork():
        think(seconds)
        os._exit(0)
    os.wait()
for line in sys.stdin:
    {}
    print('{{"id": 1, "cards": []}}', flush=True)
"""
KINDS = {
    "thinks 1 ms": "think(0.001)",
    "thinks 5 ms": "think(0.005)",
    "thinks 20 ms": "think(0.02)",
    "thinks 200 ms": "think(0.2)",
    "sleeps 20 ms": "time.sleep(0.02)",
    "thinks and sleeps": "think(0.01); time.sleep(0.01)",
    "in three new threads": "in_threads(3, 0.01)",
    "in a new process": "in_a_child(0.03)",
}


async def charged(action: str) -> float:
    """Seconds a move."""
    async with open_pool() as pool:
        bot = await pool.start(Launch((sys.executable, "-c", _BOT.format(action)), Path.cwd(), {}), "")
        await bot.ask(b"\n", 1, 30)
        charges: list[float] = []
        while sum(charges) < SECONDS_A_KIND:
            await bot.ask(b"\n", 1, 10)
            charges.append(bot.spent)
    return sum(charges) / len(charges)


def main() -> int:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    worst = 0.0
    for kind, action in KINDS.items():
        idle = trio.run(charged, action)
        with ExitStack() as loops:
            for _ in range(LOOPS):
                loop = subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
                loops.callback(loops.enter_context(loop).kill)
            busy = trio.run(charged, action)
        worst = max(worst, abs(busy / idle - 1))
        print(f"{kind:22} {idle * 1000:7.2f} ms idle {busy * 1000:7.2f} ms busy {busy / idle:6.2f}×")
    return int(worst > 0.1)


if __name__ == "__main__":
    sys.exit(main())
