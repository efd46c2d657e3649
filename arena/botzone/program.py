"""A Botzone bot in either of its modes: a process for each request, or one that keeps running."""

import json
import math
import sys
import time

from arena.botzone.answers import Junk, find_answer, quote
from arena.botzone.log import PREFIX, log
from arena.botzone.messages import Answer, Saved, Stage, WholeInput
from arena.botzone.process import Process
from arena.botzone.starting import Spawner
from arena.processes.system.endings import ending_of, is_violent

# A bot that keeps running needs its input left open, while some others read to the end of theirs. Until we
# know which kind this is, the input ends once the bot has read it all and this long has passed.
_FIRST_PATIENCE = 0.25
_CANNOT_RUN = 126
_SIGNALLED = 128


class Crash(Exception):
    """The bot ended without an answer. The bridge then ends too, with this status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Program:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._spawner = Spawner(command)
        self._process: Process | None = None
        self._patience = _FIRST_PATIENCE
        self._saved: Saved = {}
        self._late_at = math.inf

    @property
    def remembers(self) -> bool:
        """Whether the bot now knows something that it cannot read from the history."""
        return self._process is not None or "data" in self._saved

    def begin_game(self) -> None:
        # Which games a process gets depends on the scheduling, and results must not.
        self._saved = {}

    def begin_deal(self) -> None:
        self.stop()
        self._saved.pop("data", None)

    def allow(self, seconds: float) -> None:
        """The arena keeps the clock. Halfway, we say what we are waiting for, in case time runs out."""
        self._late_at = time.monotonic() + seconds / 2

    def ask(self, requests: list[Stage], responses: list[list[int]]) -> Answer:
        """The bot's answer to the last request. Raises Junk or Crash."""
        occasion = f"{requests[-1]['stage']} request {len(requests)}"
        whole: WholeInput = {"requests": requests, "responses": responses, **self._saved}
        process = self._take_turn(requests[-1] if self._process else whole, occasion)
        if process.status is not None:
            self.stop()
            if self._patience == _FIRST_PATIENCE:
                self._patience = 0
        else:
            self._patience = math.inf
            if process.pipes.input_ended:
                self.stop()
                log("the bot keeps running, so it is started again with its input left open")
                return self.ask(requests, responses)
        answer, other_lines = find_answer(process.output)
        sys.stderr.writelines(f"{line}\n" for line in other_lines)
        if answer is not None:
            self._save(answer)
            return answer
        log(f"{occasion} was {json.dumps(requests[-1])}")
        if process.status is None or (process.status == 0 and other_lines):
            raise Junk(f"the bot printed no JSON with a `response`, but {quote(process.output)}")
        raise _crash(process.status, occasion)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def close(self) -> None:
        self.stop()
        self._spawner.close()

    def _take_turn(self, message: Stage | WholeInput, occasion: str) -> Process:
        try:
            process = self._process = self._process or Process(self._spawner)
        except OSError as error:
            raise Crash(f"cannot start {self._command[0]}: {error.strerror}", _CANNOT_RUN) from None
        process.send(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        read_at = time.monotonic()
        while True:
            now = time.monotonic()
            if self._patience and not process.pipes.input_ended and not process.pipes.has_read_its_input():
                read_at = now
            if now - read_at >= self._patience:
                process.pipes.end_input()
            if process.step():
                return process
            if now > self._late_at:
                self._late_at = math.inf
                # On stdout, because the detail of a timeout quotes the last line there.
                printed = quote(process.output)
                print(f"{PREFIX}still waiting in {occasion}; the bot has printed {printed}", flush=True)

    def _save(self, answer: Answer) -> None:
        self._saved.pop("data", None)
        for key in ("data", "globaldata"):
            if answer.get(key):
                self._saved[key] = answer[key]


def _crash(status: int, occasion: str) -> Crash:
    if not is_violent(status):
        return Crash(f"the bot exited with status {status} and no answer to {occasion}", status)
    return Crash(f"the bot {ending_of(status)} in {occasion}", _SIGNALLED - status if status < 0 else status)
