"""Findings in words."""

import textwrap
from collections.abc import Iterator, Sequence
from statistics import fmean

from rich.cells import set_cell_size
from rich.text import Text

from arena.check.findings import Failure, Findings
from arena.check.mends import likely_mend
from arena.check.position_trials import Answer, spell_move
from arena.check.situations import Situation
from arena.processes.logs import last_lines
from arena.referee.players import request_line
from arena.text import counted, printable, shorten
from arena.tractor.timing import Clock

_WIDTH = 80
_LABEL_WIDTH = 12
_LONGEST_REQUEST = 2000
_LONGEST_LINE = 400
_LINES_OF_OUTPUT = 12


def render_findings(findings: Findings, clock: Clock, reproduce: str | None) -> Iterator[Text]:
    if findings.build_problem is not None:
        yield _item("✗", "red", Situation.BUILD.value)
        yield from (Text(f"      {printable(line)}") for line in findings.build_problem.split("\n"))
    elif findings.answers:
        yield from _answers(findings.answers)
    else:
        yield from _checklist(findings)
    if findings.move_seconds:
        yield Text()
        yield Text(_timing(findings, clock))
    if findings.failure:
        yield Text()
        yield from _failure(findings.failure, reproduce)
    yield Text()
    if findings.failed:
        yield Text(f"{(findings.problem or '').capitalize()}." if findings.answers else "Failed.", "bold red")
    else:
        warnings = f", with {counted(len(findings.warnings), 'warning')}" if findings.warnings else ""
        yield Text(f"Passed{warnings}.", "bold green")


def one_line(name: str, findings: Findings, name_width: int) -> Text:
    """For one bot of many."""
    if findings.problem is not None:
        mark, style, words = "✗", "red", " ".join(findings.problem.split())
    elif findings.warnings:
        mark, style = "!", "yellow"
        words = f"passed, with a warning at: {'; '.join(situation.value for situation in findings.warnings)}"
    else:
        mark, style, words = "✓", "green", "passed"
    padded = set_cell_size(printable(name), name_width)
    return Text.assemble(
        (mark, style), f" {padded}  ", shorten(printable(words), _LONGEST_LINE), no_wrap=True
    )


def findings_fields(findings: Findings) -> dict[str, object]:
    """For JSON."""
    failure = findings.failure
    return {
        "passed": not findings.failed,
        "problem": findings.problem,
        "fault": failure and failure.fault.kind,
        "mend": failure and likely_mend(failure),
        "warnings": [f"{situation.value}: {advice}" for situation, advice in findings.warnings.items()],
        "positions": [
            {"path": str(position.path), "passed": problem is None, "cards": cards, "problem": problem}
            for position, cards, problem, _ in findings.answers
        ],
    }


def _answers(answers: Sequence[Answer]) -> Iterator[Text]:
    for position, cards, problem, log in answers:
        words = printable(f"{position.path}: {problem or spell_move(cards or ())}")
        yield _item("✗", "red", words) if problem else _item("✓", "green", words)
        yield from (Text(f"      {printable(line)}") for line in log)


def _checklist(findings: Findings) -> Iterator[Text]:
    failed = findings.failure.situations if findings.failure else set()
    unreached = 0
    for situation in Situation:
        if situation in failed:
            yield _item("✗", "red", situation.value)
        elif situation in findings.warnings:
            yield _item("!", "yellow", situation.value)
            advice = textwrap.wrap(printable(findings.warnings[situation]), _WIDTH - 6)
            yield from (Text(f"      {line}") for line in advice)
        elif situation in findings.passed:
            yield _item("✓", "green", situation.value)
        elif findings.failed:
            unreached += 1
        else:
            why = "cut short, to keep the check quick" if situation is Situation.WHOLE_GAME else "not reached"
            yield _item("-", "dim", f"{situation.value}: {why}")
    if unreached:
        yield _item("-", "dim", f"{unreached} more not reached")


def _item(mark: str, style: str, words: str) -> Text:
    return Text.assemble("  ", (mark, style), " ", words)


def _timing(findings: Findings, clock: Clock) -> str:
    times, cpu = findings.move_seconds, findings.cpu_seconds
    cpu_line = (
        "" if cpu is None else f"CPU:   {cpu / len(times) * 1000:.1f} ms a move, in all its processes.\n"
    )
    return (
        f"Start: {findings.start_seconds:.2f} s of the {clock.start:g} s allowed.\n"
        f"Moves: {len(times):,} in {counted(findings.games, 'game')}, "
        f"{fmean(times) * 1000:.1f} ms on average and {max(times) * 1000:.1f} ms at most.\n"
        f"{cpu_line}Clock: {clock.move * 1000:g} ms a move, and a bank of {clock.bank:g} s a game."
    )


def _failure(failure: Failure, reproduce: str | None) -> Iterator[Text]:
    if failure.requests:
        request = request_line(failure.requests[-1]).decode().strip()
        yield from _field("Request", [shorten(request, _LONGEST_REQUEST)])
        yield from _field("Reply", _lines(failure.output) or ["(nothing)"])
    if failure.held_back:
        yield from _field(
            "Held back", [*_lines(failure.held_back), "(written only once its input had ended)"]
        )
    yield from _field("Fault", _wrapped(f"{failure.fault.kind}: {failure.fault.detail}"))
    yield from _field("Stderr", _lines(failure.stderr) or ["(nothing)"])
    yield from _field("Likely fix", _wrapped(likely_mend(failure)))
    if reproduce:
        yield from _field("Reproduce", [reproduce])


def _lines(output: bytes) -> list[str]:
    return [line.expandtabs(4) for line in last_lines(output, _LINES_OF_OUTPUT)]


def _wrapped(words: str) -> list[str]:
    return textwrap.wrap(words, _WIDTH - _LABEL_WIDTH, break_on_hyphens=False)


def _field(label: str, lines: list[str]) -> Iterator[Text]:
    for number, line in enumerate(lines):
        heading = ("" if number else label).ljust(_LABEL_WIDTH)
        yield Text.assemble((heading, "bold"), printable(line), no_wrap=True)
