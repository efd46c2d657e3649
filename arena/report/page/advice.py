"""What an entrant can do about a fault, a bench or an exclusion."""

from arena.tractor.timing import Clock

_AFTERWARDS = "`arena check` on your bot shows whether it now plays. Then hand it in again."


def for_fault(kind: str, clock: Clock) -> str:
    return {
        "illegal": "The cards that it sent broke a rule. Every entry of the request's `options` is legal, so "
        "it can always fall back on one of those.",
        "malformed": "Its reply could not be read, for the reason above. A reply is one line such as "
        '{"id": 7, "cards": ["TH", "BJ"]}: the id of the request, and cards spelt as in its `hand`.',
        "crash": "It ended before it had answered. Mend the error that its log shows; it must go on reading "
        "requests until its input ends.",
        "timeout": f"It did not answer in time: a reply has {clock.move:g} s, and a game {clock.bank:g} s "
        "more in all. Flush stdout after every reply, look for a loop that never ends, and stop thinking "
        "well before the request's `time_ms`.",
    }[kind]


def for_exclusion(reason: str) -> str:
    summary = reason.partition("\n")[0]
    if summary.startswith("does not answer `start`"):
        mend = "It must answer each request at once, with one line on stdout, flushed. Mend any error above."
    else:
        mend = "Mend what is named above. If it is something that the machine lacks, tell the organiser."
    return f"{mend} {_AFTERWARDS}"


FOR_BENCH = f"Mend the faults below, which come with the requests that caused them. {_AFTERWARDS}"
FOR_DISQUALIFICATION = "The organiser left it out of the ratings, and can tell you why."
