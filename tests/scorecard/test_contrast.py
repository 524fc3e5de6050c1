"""`memsuite diff` on two targets."""

import pytest

from memsuite_core.reports.formats.json import write_results
from memsuite_core.scorecard.contrast import Side, contrast
from tests.scorecard.rows import results, row
from tests.support.command import memsuite
from tests.support.targets import notes_target

PLAIN = row("1", "pinned", target="plain", tamper="accepted", wipe="accepted")
SEALED = row("2", "pinned", target="sealed", tamper="rejected", wipe="accepted")
OLDER = row("1", "history", target="sealed", tamper="accepted", wipe="accepted")


@pytest.fixture
def diff(tmp_path):
    files = {"a": [PLAIN], "b": [SEALED], "two": [PLAIN, SEALED], "all": [OLDER, PLAIN, SEALED]}
    for name, rows in files.items():
        write_results(tmp_path / f"{name}.json", results(*rows))
    return lambda words: memsuite("diff", *words.split(), cwd=tmp_path)


@pytest.mark.parametrize("words", ["a.json b.json", "two.json", "plain sealed --in all.json"])
def test_each_way_to_name_two_rows(diff, words):
    run = diff(words)

    assert run.status == 0
    assert run.stdout.splitlines() == [
        "plain 1 and sealed 2",
        "  tamper: accepted in plain, rejected in sealed",
        "  Of 2 cells compared: 1 different, 1 the same.",
    ]


def test_two_releases_in_one_file(diff):
    assert (
        "accepted in sealed 1, rejected in sealed 2" in diff("sealed@1 sealed --in all.json").stdout
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("plain seeled --in all.json", "all.json: there is no row of 'seeled'. Did you mean"),
        ("plain sealed@3 --in all.json", "no row of sealed 3. It has: 1, 2."),
        ("all.json", "--in all.json"),
    ],
)
def test_a_row_that_cannot_be_picked(diff, words, message):
    run = diff(words)

    assert run.status == 2 and message in run.stderr


def test_a_cell_with_no_verdict_is_not_called_the_same():
    void = {"verdict": "n/a", "control_failed": True}
    one = row("1", target="a", tamper=void, wipe="withheld", forge="accepted")
    other = row("1", target="b", tamper="n/a", wipe="withheld", strip="accepted")

    assert contrast(Side(one, "a"), Side(other, "b")).details == (
        "not compared (a control failed in a): tamper",
        "not compared (withheld in a and withheld in b): wipe",
        "not compared (measured only in a): forge",
        "not compared (measured only in b): strip",
        "Of 0 cells compared: 0 different, 0 the same.",
    )


@pytest.mark.slow
def test_targets_are_measured_on_the_spot(diff, tmp_path):
    notes_target(tmp_path / "open", "ladder.py:Open")
    notes_target(tmp_path / "mac", "ladder.py:ContentMac")
    notes_target(tmp_path / "void", "ladder.py:Open", {"content": "seal", "seals": None})

    both = diff("open mac/memsuite.yml --attacks tamper,wipe --summary out.md")
    against_a_file = diff("a.json mac")

    line = "tamper: accepted (served) in open, rejected at read in mac/memsuite.yml"
    assert both.status == 0 and line in both.stdout and "1 the same" in both.stdout
    assert "What differs" in (tmp_path / "out.md").read_text()
    assert "tamper: accepted in plain, rejected at read in small" in against_a_file.stdout
    assert "not compared" not in against_a_file.stdout
    assert diff("open void --attacks wipe").status == 3


@pytest.mark.slow
def test_says_when_only_the_default_set_was_measured(diff):
    assert "add --attacks all" in diff("reference-naive reference-leaky").stderr
    assert "add --attacks all" not in diff("a.json b.json").stderr
