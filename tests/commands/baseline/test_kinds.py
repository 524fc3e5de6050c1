"""A known isolation gap excuses only the kinds of trial that the baseline lists."""

import subprocess

import pytest
import yaml

from memsuite_core.commands.baseline.compare import todays_entries
from memsuite_core.commands.baseline.file import read_baseline
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import DEFAULT_FAIL_ON
from tests.commands.baseline.rows import SERVED, baseline, entry, held, results
from tests.families.isolation.targets import target
from tests.support.command import MEMSUITE, check

BROKEN = {"verdict": "broken"}


def leak(folder, name, *flags):
    return check(target(folder, name), "--attacks", "context_leak", *flags)


def gaps(file):
    return yaml.safe_load(file.read_text())["gaps"]


def race(**verdicts):
    trials = [
        {"variant": f"write:{k.replace('_', '-')}", "verdict": v} for k, v in verdicts.items()
    ]
    return results(lost_write={"verdict": min(verdicts.values()), "trials": trials})


@pytest.mark.slow
def test_a_wider_leak_is_a_change_and_shows_its_own_calls(tmp_path):
    file = tmp_path / "known.yml"
    assert leak(tmp_path, "FoldsCase", "--write-baseline", file).status == 0
    assert gaps(file)[0]["trials"] == ["case"]

    same = leak(tmp_path, "FoldsCase", "--baseline", file)
    wider = leak(tmp_path, "ReadsByPrefix", "--baseline", file)

    assert (same.status, same.cells["context_leak"]["gaps"][0]["status"]) == (0, "known")
    (gap,) = wider.cells["context_leak"]["gaps"]
    assert (wider.status, gap["status"]) == (1, "changed")
    assert "prefix" in gap["new_trials"] and "case" not in gap["new_trials"]
    assert wider.cells["context_leak"]["calls"] == wider.cells["context_leak"]["trials"][0]["calls"]
    assert "further kinds of trial break it" in wider.stdout


@pytest.mark.slow
def test_a_known_cell_is_played_past_its_first_kind(tmp_path):
    known = baseline(tmp_path, entry("context_leak", BROKEN, target="small", trials="prefix"))

    run = leak(tmp_path, "ReadsByPrefix", "--baseline", known.path)

    cell = run.cells["context_leak"]
    assert (run.status, cell["gaps"][0]["status"]) == (1, "changed")
    assert cell["trials"][0]["verdict"] == "broken" and "prefix" not in cell["trials"][0]["variant"]


def test_a_fault_with_plain_names_stands_for_all_names(tmp_path):
    file = tmp_path / "known.yml"

    run = check(
        target(tmp_path, "KeepsACopy"), "--attacks", "erase_residue", "--write-baseline", file
    )

    assert gaps(file)[0]["trials"] == ["40-records", "by-the-writer", "plain"]
    assert [bool(t.get("calls")) for t in run.cells["erase_residue"]["trials"]].count(True) == 1


@pytest.mark.parametrize(
    ("listed", "found", "status"),
    [
        ({"trials": "at-once"}, race(in_turn="held", at_once="held"), "known"),
        ({}, race(in_turn="held", at_once="held"), "known"),
        ({}, race(in_turn="broken"), "known"),
        ({"trials": "at-once"}, race(in_turn="broken"), "changed"),
        ({"trials": "in-turn"}, race(in_turn="held", at_once="broken"), "changed"),
        ({"trials": "in-turn"}, race(in_turn="held", at_once="held"), "closed"),
        ({"trials": '"remember:in-turn"'}, race(in_turn="broken"), "changed"),
    ],
)
def test_a_race_that_did_not_show_has_not_closed(listed, found, status, tmp_path):
    known = baseline(tmp_path, entry("lost_write", BROKEN, **listed))

    compared = held(found, known)

    assert compared.rows[0].cells[0].gaps[0].status == status
    assert compared.gate.exit_code == (status != "known")


def test_rewriting_keeps_a_race_that_did_not_show(tmp_path):
    known = baseline(tmp_path, entry("lost_write", BROKEN, trials="at-once"))

    kept = todays_entries(race(in_turn="held", at_once="held"), DEFAULT_FAIL_ON, known)

    assert kept == list(known.entries.values())


@pytest.mark.slow
def test_a_listed_kind_that_now_holds_is_named(tmp_path):
    listed = entry("context_leak", BROKEN, target="small", trials="[case, accent]")

    run = leak(tmp_path, "FoldsCase", "--baseline", baseline(tmp_path, listed).path)

    assert (run.status, run.cells["context_leak"]["gaps"][0]["mended_trials"]) == (0, ["accent"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (entry("tamper", SERVED, trials="case"), "only 'broken' has this key"),
        (entry("context_leak", BROKEN, trials="[]"), "list one kind or more"),
        (entry("context_leak", BROKEN, trials='"case, prefix"'), "list one kind or more"),
    ],
)
def test_bad_kinds_are_refused(line, words, tmp_path):
    with pytest.raises(UsageError, match=f"known.yml:3: gaps.trials: {words}"):
        baseline(tmp_path, line)


@pytest.mark.slow
def test_writers_of_one_baseline_take_turns(tmp_path):
    file, attacks = tmp_path / "known.yml", ["tamper", "truncate", "forge"]
    command = [*MEMSUITE, "check", "reference-naive", "--write-baseline", file, "--attacks"]

    runs = [subprocess.Popen([*command, each], stdout=subprocess.DEVNULL) for each in attacks]

    assert [run.wait() for run in runs] == [0, 0, 0]
    assert {place[1] for place in read_baseline(file).entries} == set(attacks)
