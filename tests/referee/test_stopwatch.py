"""What a slow reply is charged, on a machine whose every moment is scripted."""

import pytest
from pytest import approx

from arena.processes.clock import Stopwatch, Work


class Machine:
    """A meter that counts, as the kernel does, a wait for a core only once it is over."""

    def __init__(self):
        self.time, self.arena_waited = 1000.0, 7.0
        self.computed, self.waited, self.waiting = 3.0, 5.0, 0.0
        self.runnable = self.waits_are_lost = False

    def now(self):
        return self.time

    def own_wait(self):
        return self.arena_waited

    def wants_a_core(self):
        return self.runnable

    def work(self):
        work = Work(self.computed, None if self.waits_are_lost else self.waited)
        self.computed = self.waited = 0.0
        return work

    def spend(self, doing, seconds):
        self.time += seconds
        self.runnable = doing in ("compute", "queue", "crowd")
        if doing == "queue":
            self.waiting += seconds
        elif doing == "late":
            self.arena_waited += seconds
        elif doing != "frozen":
            self.waited, self.waiting = self.waited + self.waiting, 0.0
        if doing in ("compute", "crowd"):
            self.computed += seconds
        if doing == "crowd":
            self.waited += 3 * seconds


def timed(script, allowed=1.0, already_spent=0.0, *, waits_are_lost=False):
    """The charge for a reply at the end of the script; or, if time runs out first, minus the time passed."""
    machine = Machine()
    machine.waits_are_lost = waits_are_lost
    began, stopwatch = machine.time, Stopwatch(machine, allowed, already_spent)
    for doing, left in script:
        while left > 1e-9:
            stopwatch.update()
            if stopwatch.expired:
                return began - machine.time
            step = left if doing in ("late", "frozen") else min(left, stopwatch.left_in_lap() + 1e-9)
            machine.spend(doing, step)
            left -= step
    return stopwatch.stop()


@pytest.mark.parametrize(
    "script, charge",
    [
        ([("compute", 0.003)], 0.003),
        ([("compute", 0.75)], 0.75),
        ([("sleep", 0.75)], 0.75),
        ([("sleep", 0.07), ("compute", 0.07)] * 5, 0.7),
        ([("queue", 0.016), ("compute", 0.004)] * 200, 0.8),
        ([("queue", 2.0), ("compute", 0.1), ("sleep", 0.25)], 0.35),
        ([("sleep", 0.25), ("queue", 2.0), ("compute", 0.1)], 0.35),
        ([("crowd", 0.75)], 0.75),
        ([("sleep", 0.05), ("late", 0.5)], 0.05),
        ([("late", 0.3), ("sleep", 0.05)], 0.35),
        ([("late", 0.06), ("sleep", 0.2)], 0.26),
        ([("frozen", 60.0), ("compute", 0.05)], 0.152),
    ],
)
def test_the_charge_is_what_an_idle_machine_would_make_it(script, charge):
    assert timed(script) == approx(charge, abs=1e-6)


@pytest.mark.parametrize("doing", ["compute", "sleep", "crowd"])
@pytest.mark.parametrize("allowed", [0.003, 0.025, 0.55, 11.05])
def test_time_runs_out_when_it_is_used_up_and_no_sooner(doing, allowed):
    assert timed([(doing, allowed * 0.99)], allowed) == approx(allowed * 0.99)
    assert timed([(doing, 60)], allowed) == approx(-allowed, abs=1e-4)


def test_a_bot_that_never_gets_a_core_runs_out_after_25_times_its_time():
    assert timed([("queue", 60)]) == approx(-25, abs=0.01)


def test_what_was_spent_before_the_stopwatch_began_counts():
    assert timed([("sleep", 0.01)], already_spent=0.002) == approx(0.012)
    assert timed([("compute", 9)], 0.05, already_spent=0.002) == approx(-0.048, abs=1e-4)


def test_where_waits_are_lost_only_computing_is_charged():
    script = [("queue", 0.04), ("compute", 0.01)] * 30
    assert timed(script, waits_are_lost=True) == approx(0.3)
    assert timed([("compute", 0.01)], already_spent=0.002, waits_are_lost=True) == approx(0.012)


def test_no_reply_costs_more_than_was_allowed_or_than_has_passed():
    assert timed([("frozen", 5.0)], allowed=0.004) == 0.004
    machine = Machine()
    stopwatch = Stopwatch(machine, 1.0)
    machine.spend("compute", 0.01)
    machine.computed = 0.02
    assert stopwatch.stop() == approx(0.01)


@pytest.mark.parametrize("allowed, lap", [(0.0001, 0.001), (0.02, 0.005), (0.3, 0.03), (30, 0.1)])
def test_the_bot_is_looked_at_once_a_lap(allowed, lap):
    machine = Machine()
    stopwatch = Stopwatch(machine, allowed)
    machine.spend("sleep", lap / 4)
    assert stopwatch.update() is False and stopwatch.left_in_lap() == approx(lap * 3 / 4)
    machine.spend("sleep", lap)
    assert stopwatch.left_in_lap() == 0 and stopwatch.update() is True
