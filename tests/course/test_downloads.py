"""Downloads from course sites, week after week, read and entered without a game being played."""

import json
from pathlib import Path

import pytest
from course_files import write, zipped

from arena.referee.conditions import Conditions
from arena.report.listing import render_listing
from arena.results.people import read_people
from arena.results.settings import Settings
from arena.results.writer import open_writer
from arena.runs.entrants import recognised
from arena.runs.sitting import Sitting
from arena.submissions.discovery import find_bots
from arena.submissions.downloads import upload_named
from arena.submissions.enrolling import with_roster
from arena.submissions.roster import Person
from arena.tractor import CLASSIC
from arena.tractor.timing import Clock

ANN, BO, CY = Person("11", "Ann Example"), Person("12", "Bo Sample"), Person("13", "Cy Dummy")


def bot(mark):
    return f"import sys\nfor line in sys.stdin: print({mark!r})\n"


def enter(folder, files, people=()):
    """Returns the file's labels with the versions' hashes left out, and its people."""
    settings = Settings(Conditions("game", CLASSIC, Clock(), 0), "")
    with open_writer(Path("run.sqlite"), settings) as writer:
        sitting = Sitting(writer, recognised(find_bots([write(folder, files)]), writer, people), print, {})
        with sitting.admitting(sitting.exclude([])):
            pass
        labels = [one.label for one in writer.bots().values()]
        assert len(set(labels)) == len(labels)
        people = {one.id: one.hand_in for one in read_people(writer)}
        return sorted("".join(label.partition("@")[:2]) for label in labels), people


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("exampleann_LATE_11_500_a_1_20_b.py", ("exampleann", "11")),
        ("team_11_5000_bot.py", ("team", "11")),
        ("LATE_anon_aB3xZ_500_bot.py", ("anon", "aB3xZ")),
        ("exampleann_11_text.html", ("exampleann", "11")),
        ("Default group_assignsubmission_file", ("Default group", "")),
        *(
            (name, None)
            for name in ("team_1_2_bot.py", "Group_10_12_a.py", "mine_1_2_a.py", "x_2026_017_a.py")
        ),
    ],
)
def test_which_names_a_site_made(name, student):
    assert (upload_named(name) and upload_named(name).student) == student


def test_a_canvas_resubmission_is_a_version_under_the_stored_name():
    enter("week1", {"ann_11_500_bot.py": bot(1), "bo_12_501_bot.py": bot(2)})
    week2 = {"ann_LATE_11_600_bot-1.py": bot(3), "bo_12_501_bot.py": bot(2), "ann_14_601_bot.py": bot(4)}
    assert enter("week2", week2)[0] == [
        "ann_11_500_bot",
        "ann_11_500_bot@",
        "ann_14_601_bot",
        "bo_12_501_bot",
    ]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ({"ann_11_500_bot.py": bot(1)}, {"ann_LATE_11_600_bot-1.py": bot(1)}),
        ({"ann_11_500_bot.py": bot(1)}, {"ann_11_500_bot.py": bot(1), "ann_11_600_bot-1.py": bot(1)}),
        ({"ann_11_500_a.zip": zipped({"a.py": bot(1)})}, {"ann_11_600_b.zip": zipped({"a.py": bot(1)})}),
        ({"Ann_1_assignsubmission_file_a.py": bot(1)}, {"Ann_7_assignsubmission_file_b.py": bot(1)}),
    ],
)
def test_the_same_bytes_uploaded_again_are_the_same_version(first, again):
    assert enter("week1", first) == enter("week2", again)
    assert "part of that hand-in" not in render_listing(find_bots(["week2"]), "table").result


def test_moodle_s_new_numbers_make_no_new_entrant_unless_there_are_namesakes():
    def week(*students):
        return {f"{student}_assignsubmission_file/bot.py": bot(student) for student in students}

    enter("week1", week("Ann_1", "Bo_2", "Bo_3"))
    labels = [
        label.replace("_assignsubmission_file", "") for label in enter("week2", week("Ann_7", "Bo_8"))[0]
    ]
    assert labels == ["Ann_1", "Ann_1@", "Bo_2", "Bo_3", "Bo_8"]


def test_a_roster_that_comes_late_or_changes_renames_every_version_and_is_remembered():
    enter("week1", {"exampleann_11_500_bot.py": bot(1), "Bo Sample.py": bot(2), "house.py": bot(0)})
    week2 = {"exampleann_11_600_x.py": bot(3), "dummycy_13_601_report.pdf": "%PDF", "house.py": bot(0)}
    labels, people = enter("week2", week2, [ANN, BO, CY, Person("14", "Di Nobody")])
    assert labels == ["Ann Example", "Ann Example@", "Bo Sample", "house"]
    assert people == {"11": "Ann Example", "12": "Bo Sample", "13": "Cy Dummy", "14": None}

    swapped = [ANN._replace(alias="Bo Sample"), Person("Participant 9", BO.name, "Ann Example"), CY]
    labels, people = enter("week2", {}, swapped)
    assert labels == ["Ann Example", "Bo Sample", "Bo Sample@", "house"]
    assert people == {"11": "Bo Sample", "Participant 9": "Ann Example", "13": "Cy Dummy"}
    labels, _ = enter("week3", {"exampleann_11_700_x.py": bot(4), "dummycy_13_701_a.py": bot(5)})
    assert labels == ["Ann Example", "Bo Sample", "Bo Sample@", "Bo Sample@", "Cy Dummy", "house"]


def test_two_stored_entrants_of_one_person_become_versions_even_with_the_same_files():
    enter("week1", {"11/bot.py": bot(1), "house.py": bot(0)})
    enter("week2", {"Ann Example/bot.py": bot(1), "house.py": bot(0)})
    assert enter("week2", {}, [ANN])[0] == ["Ann Example", "Ann Example@", "house"]


def test_a_group_s_hand_in_counts_for_each_member():
    people = [ANN._replace(teams=("Aces",)), BO._replace(teams=("Aces",)), CY]
    assert enter("in", {"aces_12_500_bot.py": bot(1)}, people) == (
        ["Aces"],
        {"11": "Aces", "12": "Aces", "13": None},
    )


def test_the_list_says_who_is_missing_what_is_nobody_s_and_what_is_the_same():
    files = {
        "exampleann_11_500_bot.py": bot(1),
        "exampleann_19_501_bot.py": bot(2),
        "Bo Sample.py": bot(3),
        "Bo Sample (1).py": bot(1),
        "same/main.py": bot(1),
        "same/report.pdf": "%PDF",
        "trained/main.py": bot(1),
        "trained/weights.txt": "1",
    }
    field = with_roster(find_bots([write("in", files), "builtin:greedy"]), [ANN, BO, CY])
    listing = json.loads(render_listing(field, "json").result)
    assert listing["identical"] == [["Ann Example", "Bo Sample", "same"]]
    assert listing["unmatched"] == ["exampleann_19_501_bot", "same", "trained"]
    assert listing["passed_over"] == [{"path": "in/Bo Sample.py", "reason": "a later hand-in replaces it"}]
    assert "Handed in nothing: Cy Dummy (13)" in render_listing(field, "table").result


def test_downloads_play_where_they_lie_and_a_later_one_replaces_an_earlier():
    moodle = "Cy_5_assignsubmission_file/bot.py"
    week9 = {"ann_11_500_bot.py": bot(1), "bo_12_501_bot.py": bot(2), moodle: bot(3)}
    week10 = {"ann_LATE_11_600_new.py": bot(4), moodle.replace("5", "8"): bot(5)}
    write("in/week10", week10)
    found = find_bots([write("in", {"week9.zip": zipped(week9), "house.py": bot(0)})])
    namesakes = with_roster(found, [Person("5", "Cy"), Person("8", "Cy")])
    assert [one.person for one in namesakes.everyone if one.person] == ["5", "8"]
    field = with_roster(found, [])
    assert [str(one.path.relative_to(Path.cwd() / "in")) for one in field.everyone] == [
        "week10/Cy_8_assignsubmission_file",
        "week10/ann_LATE_11_600_new.py",
        "week9.zip/bo_12_501_bot.py",
        "house.py",
    ]
    write(".", {"one.zip": zipped({moodle: bot(3)})})
    assert [one.name for one in find_bots(["one.zip"]).everyone] == ["Cy_5_assignsubmission_file"]


def test_a_bot_whose_data_has_numbered_names_is_no_download():
    files = {"x/main.py": bot(1), "x/net_12_256_a.bin": "", "x/net_24_512_a.bin": ""}
    assert [one.name for one in find_bots([write("in", files)]).hand_ins] == ["x"]


@pytest.mark.parametrize("prefix", ["ann_11_50{}_", "Ann_11_assignsubmission_file/"])
@pytest.mark.parametrize(("inside", "opened"), [("w.txt", "w.txt"), ("data/w", "data/w"), ("w", "data/w")])
def test_a_zip_of_data_is_unpacked_where_the_code_looks(prefix, inside, opened):
    files = {f"{prefix.format(0)}bot.py": bot(opened), f"{prefix.format(1)}data.zip": zipped({inside: "1"})}
    (hand_in,) = find_bots([write("in", files)]).hand_ins
    assert set(hand_in.contents.files) == {"bot.py", "data.zip", opened} and hand_in.place is None


def test_the_advice_knows_of_a_manifest_that_is_there():
    files = {"a.py": bot(1), "b.py": bot(2), "bot.toml": "[params]\nx = 1"}
    write("in/x", files), write("in/y", files | {"main.py": bot(3)})
    field = find_bots(["in"])
    assert all(
        "begin its bot.toml with run =" in text
        for text in (field.refused[0].problem, *field.hand_ins[0].notes)
    )
