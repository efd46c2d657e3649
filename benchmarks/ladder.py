"""A ladder of 30 instant bots: python -m benchmarks.ladder [placing] [resting] [changing]"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from arena.results.reader import open_results
from arena.results.standings import read_standings
from benchmarks.timing import ARENA, cost_of

FIELD = 30
CHANGES, AT_ONCE = 1000, 20
NEWCOMERS = 3


class Ladder:
    def __init__(self, folder: Path, *flags: str) -> None:
        self.bots, self.file, self._log = folder / "bots", folder / "ladder.sqlite", folder / "log"
        subprocess.run(["cc", "-O2", "-o", folder / "bot", Path(__file__).with_name("fickle.c")], check=True)
        self._program = (folder / "bot").read_bytes()
        self.page = folder / "index.html"
        self.bots.mkdir()
        for number in range(FIELD):
            self.drop(f"bot{number}")
        command = [ARENA, "tournament", self.bots, "--watch", "--out", self.file, "--jobs", "2", *flags]
        with self._log.open("w") as log:
            self.process = psutil.Popen([*command, "--report", self.page], stdout=log, stderr=log)

    def drop(self, name: str, *, is_broken: bool = False) -> None:
        program = b"#!/bin/sh\nexit 1\n#" if is_broken else self._program
        (self.bots / name).write_bytes(program + os.urandom(8).hex().encode())
        (self.bots / name).chmod(0o755)

    def wait_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.wait_a_second()

    def wait_a_second(self) -> None:
        if self.process.poll() is not None:
            sys.exit(self._log.read_text()[-2000:])
        time.sleep(1)

    def versions(self) -> int:
        with open_results(self.file) as results:
            return len(results.bots())

    def rests(self) -> int:
        return self._log.read_text().count("Resting")

    def placed(self, name: str) -> int:
        """Its games, once its interval in the table is within 100 Elo."""
        with open_results(self.file) as results:
            rows = [row for row in read_standings(results).rows if row.name == name]
        return sum(row.score.games for row in rows if row.rating.high - row.rating.elo <= 100)

    def cpu_seconds(self) -> float:
        """A process that has ended is counted in its parent's."""
        seconds = 0.0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def holdings(self) -> tuple[float, float, int, int]:
        """The megabytes of the arena and of its largest worker; and all their processes and open files."""
        workers, processes, files = [0], 1, self.process.num_fds()
        for child in self.process.children(recursive=True):
            with suppress(psutil.Error):
                if "worker_process" in " ".join(child.cmdline()):
                    workers.append(child.memory_info().rss)
                processes, files = processes + 1, files + child.num_fds()
        return self.process.memory_info().rss / 1e6, max(workers) / 1e6, processes, files


@contextmanager
def running(*flags: str) -> Iterator[Ladder]:
    with tempfile.TemporaryDirectory() as folder:
        ladder = Ladder(Path(folder), *flags)
        try:
            yield ladder
        finally:
            ladder.process.send_signal(signal.SIGTERM)
            ladder.process.wait()


def placing() -> None:
    """The field is itself only ten seconds old, and unsure."""
    with running() as ladder:
        time.sleep(10)
        for number in range(NEWCOMERS):
            name, began, cpu = f"new{number}", time.monotonic(), ladder.cpu_seconds()
            ladder.drop(name)
            ladder.wait_until(lambda name=name: ladder.placed(name))
            seconds, spent = time.monotonic() - began, ladder.cpu_seconds() - cpu
            print(
                f"newcomer within ±100 Elo: {seconds:.0f} s (target: 60), {spent:.0f} CPU-seconds, "
                f"{ladder.placed(name)} games"
            )


def resting() -> None:
    with running("--budget", "2") as ladder:
        ladder.wait_until(ladder.rests)
        time.sleep(20)  # For the last page.
        began, cpu = time.monotonic(), ladder.cpu_seconds()
        time.sleep(30)
        share = (ladder.cpu_seconds() - cpu) / (time.monotonic() - began)
        print(f"at rest: {share:.2%} of a core (target: 1%), {ladder.holdings()[2]} processes")


def changing() -> None:
    """New versions, broken ones, and bots that leave for newcomers. Figures are peaks of 100 changes."""
    chance, names = random.Random(0), [f"bot{number}" for number in range(FIELD)]
    with running("--deals", "1") as ladder:
        seen, marks, versions = [], [], FIELD
        ladder.wait_until(lambda: ladder.page.exists() and ladder.versions() == FIELD)
        for done in range(AT_ONCE, CHANGES + 1, AT_ONCE):
            for at in chance.sample(range(FIELD), AT_ONCE):
                if (kind := chance.random()) < 0.2:
                    (ladder.bots / names[at]).unlink()
                    names[at] = f"bot{done}-{at}"
                ladder.drop(names[at], is_broken=kind > 0.9)
                versions += kind <= 0.9
            while ladder.versions() < versions:
                ladder.wait_a_second()
                seen.append(ladder.holdings())
            if done % 100 == 0:
                marks.append([max(column) for column in zip(*seen, strict=True)])
                seen.clear()
                print(
                    "{:5} changes: {:.0f} MB, a worker {:.0f} MB, {} processes, {} open files".format(
                        done, *marks[-1]
                    )
                )
        ratios = ", ".join(f"{last / early:.2f}×" for early, last in zip(marks[1], marks[-1], strict=True))
        print(f"the last hundred against the second: {ratios} (target: flat)")
        page = cost_of([ARENA, "report", ladder.file, "--public", "--current", "--out", ladder.page])
        print(f"its page, of {versions} versions: {page.cpu_seconds:.0f} CPU-seconds, {page.peak_mb:.0f} MB")


if __name__ == "__main__":
    for part in (placing, resting, changing):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
