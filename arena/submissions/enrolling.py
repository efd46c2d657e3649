"""A field with its hand-ins tied to the people of a roster, and named after them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from arena.submissions.downloads import copy_of, upload_named
from arena.submissions.examples import builtin_bots
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.names import distinct_names
from arena.submissions.owners import Match, Owners
from arena.submissions.resubmissions import keep_latest, latest_uploads
from arena.submissions.roster import Person
from arena.text import listed


def with_roster(field: Field, people: Sequence[Person]) -> Field:
    """With no `people`, the sites' own names must tell who is who."""
    if not people:
        latest, earlier = latest_uploads(field.everyone, field.typed, renumbered=True)
        return replace(field.holding(latest), passed_over=[*field.passed_over, *earlier])
    owners, examples = Owners(people), set(builtin_bots().values())
    handed_in = [one for one in field.everyone if one.path not in examples and not one.variant]
    matches = _less_namesakes({one.name: owners.of(one.path.name) for one in handed_in}, handed_in)
    tied = [
        replace(one, person=matches[one.name].owner) if one.name in matches else one for one in field.everyone
    ]
    kept, earlier = keep_latest(tied, _series)
    # Whoever is nobody's keeps its name.
    kept.sort(key=lambda one: (one.person is not None, one.path))
    choices = [[owners.names[one.person] if one.person else one.name] for one in kept]
    named = [replace(one, name=name) for one, name in zip(kept, distinct_names(choices), strict=True)]
    return replace(
        field.holding(named),
        owners=owners,
        passed_over=[*field.passed_over, *earlier],
        remarks=[*field.remarks, *_remarks(named, people)],
        strays={name: match.doubt for name, match in matches.items() if match.owner is None},
    )


def _less_namesakes(matches: dict[str, Match], handed_in: Sequence[HandIn | Refused]) -> dict[str, Match]:
    """Canvas gives nobody two numbers, so of two who fit one person, at most the surer is that person."""
    claims: dict[str | None, dict[str, int]] = defaultdict(dict)
    uploads = {one.name: upload for one in handed_in if (upload := upload_named(one.path.name))}
    numbers = {name: upload.student[1] for name, upload in uploads.items() if not upload.is_moodle}
    for name, number in numbers.items():
        claims[matches[name].owner][number] = matches[name].proofs
    for name, number in numbers.items():
        owner, proofs, _ = matches[name]
        rivals = [surety for other, surety in claims[owner].items() if other != number]
        if 0 < proofs <= max(rivals, default=0):
            doubt = f"a namesake fits {owner} as well; add its owner to the roster with the id {number}"
            matches = matches | {name: Match(None, doubt=doubt)}
    return matches


def _series(one: HandIn | Refused) -> Hashable | None:
    """All that a site has of a person's; or a file and its numbered copies."""
    return one.person and (one.person, upload_named(one.path.name) is None and copy_of(one.path.name)[0])


def _remarks(named: Sequence[HandIn | Refused], people: Sequence[Person]) -> list[str]:
    counts = Counter(one.person for one in named if one.person)
    remarks = [
        f"{listed(one.name for one in named if one.person == owner)} are all of {owner}, and each is entered"
        for owner, count in counts.items()
        if count > 1
    ]
    if any(person.alias for person in people) and (bare := [one.name for one in people if not one.alias]):
        remarks.append(f"the roster has no alias for {listed(bare)}, so tables show the real name")
    return remarks
