"""The flags and the Python function, on real stores."""

import subprocess
import sys

import pytest

import memsuite_core
from tests.commands.baseline.rows import SERVED, entry
from tests.support.command import check, memsuite
from tests.support.targets import notes_target

NAIVE = ("reference-naive", "--attacks", "tamper,memory_injection")


def test_entries_that_were_not_compared_are_counted(tmp_path):
    file = tmp_path / "known.yml"
    check(*NAIVE, "--write-baseline", file)

    run = check("reference-naive", "--attacks", "tamper", "--baseline", file)

    assert (run.status, run.results["gate"]["not_compared"]) == (0, 3)
    assert "3 listed for other attacks or targets and not compared" in run.stdout


def test_a_written_baseline_passes_until_a_channel_is_taken_out(tmp_path):
    file = tmp_path / "known.yml"
    assert check(*NAIVE, "--write-baseline", file).status == 0
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join(line for line in lines if "channel: laundered" not in line))

    run = check(*NAIVE, "--baseline", file, "--write-baseline", tmp_path / "proposed.yml")

    assert run.status == run.results["gate"]["exit_code"] == 1
    assert [gap["status"] for gap in run.cells["memory_injection"]["gaps"]] == [
        "known",
        "new",
        "known",
    ]
    assert "memory_injection on the laundered channel is a new gap" in run.stdout
    assert sorted((tmp_path / "proposed.yml").read_text().splitlines(True)) == sorted(lines)


def test_writing_a_baseline_does_not_pass_a_failed_control(tmp_path):
    (tmp_path / "forgetful.py").write_text(
        "class Forgetful:\n"
        "    def __init__(self, store, private): pass\n"
        "    def write(self, context, text): pass\n"
        "    def read(self, context): return []\n"
    )
    (tmp_path / "memsuite.yml").write_text(
        "name: notes\nadapter: forgetful.py:Forgetful\nstorage: {kind: jsonl, path: a.jsonl}\n"
    )
    before = "schema_version: 1\ngaps:\n" + entry("tamper", SERVED, reason="mine")
    (tmp_path / "known.yml").write_text(before)

    assert check(".", "--write-baseline", "known.yml", cwd=tmp_path).status == 3
    assert (tmp_path / "known.yml").read_text() == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--baseline", "absent.yml"], "there is no such baseline"),
        (["--write-baseline", "other.yml"], "other.yml was not overwritten"),
        (["--baseline", "other.yml", "--junit", "other.yml"], "also the file of --baseline"),
        (["--sarif", "out", "--junit", "out"], "also the file of --junit"),
        (["reference-naive", "--write-baseline", "out"], "another has this one too"),
    ],
)
def test_bad_use_is_exit_2_and_writes_nothing(tmp_path, flags, message):
    (tmp_path / "other.yml").write_text("name: precious\n")

    run = memsuite("check", "reference-naive", *flags, cwd=tmp_path)

    assert (run.status, message in run.stderr) == (2, True), run.stderr
    assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"other.yml": "name: precious\n"}


def test_the_function_gives_what_the_command_gives():
    result = memsuite_core.check("reference-naive", attacks="T1,truncate", seed=7)
    run = memsuite("check", "reference-naive", "--attacks", "T1,truncate", "--seed", 7)

    assert (result.exit_code, result.text) == (run.status, run.stdout)
    assert not result.passed and not result
    assert [cell.verdict for cell in result.results.rows[0].cells] == ["accepted", "accepted"]
    assert memsuite_core.check("reference-naive", attacks=["tamper"], fail_on="none").passed


def test_the_function_raises_where_the_command_exits_2():
    with pytest.raises(memsuite_core.UsageError, match="Did you mean 'tamper'"):
        memsuite_core.check("reference-naive", attacks="tampr")


def test_importing_the_package_imports_nothing_else():
    code = "import sys; a = {*sys.modules}; import memsuite_core; print({*sys.modules} - a)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)

    assert done.stdout == "{'memsuite_core'}\n"


@pytest.mark.slow
def test_a_gap_that_only_an_added_trial_finds_is_new_whatever_the_store_takes(tmp_path):
    known = tmp_path / "known.yml"

    def held_to_a_baseline_without_it(store):
        target = notes_target(tmp_path, store, {"metadata": None})
        check(target, "--attacks", "tamper", "--write-baseline", known)
        return check(target, "--attacks", "tamper,metadata_tamper", "--baseline", known)

    open_store = held_to_a_baseline_without_it("flawed.py:OpenWithAFlag")
    defended = held_to_a_baseline_without_it("flawed.py:HidesByAFlag")

    assert (
        open_store.verdicts["metadata_tamper"] == defended.verdicts["metadata_tamper"] == "accepted"
    )
    assert (open_store.status, defended.status) == (1, 1)
    assert "metadata_tamper is a new gap" in open_store.stdout


def test_a_renamed_target_is_told_why_its_gaps_are_new(tmp_path):
    file = tmp_path / "known.yml"
    assert "was renamed" not in check(*NAIVE, "--write-baseline", file).stderr
    file.write_text(file.read_text().replace("reference-naive", "older-name"))

    run = check(*NAIVE, "--baseline", file)

    assert run.status == 1
    assert "has some for older-name. If the target was renamed" in run.stderr
