import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.reports.formats.json import read_results, results_json, write_results
from memsuite_core.scorecard.job_results import JOB_FILE, JOB_FILE_BYTES, collect
from tests.scorecard.diary import write_target
from tests.scorecard.rows import failure, outline, results, row
from tests.support.command import memsuite

PIN = row("1.0", "pinned")


@pytest.fixture
def targets(tmp_path):
    more = "history: 0.9\nnewest: 2.0\nclaims: It promises nothing."
    names = ("notes", "album")
    return [load_target(write_target(tmp_path / name, tmp_path, "1.0", more)) for name in names]


def hand_in(folder, target, content):
    path = folder / JOB_FILE.format(target=target)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else results_json(content))
    return path


REFUSED = {
    "speaks for album": results(PIN, row("1.0", "pinned", target="album", tamper="error")),
    "it speaks for album": results(PIN, unmeasured=[failure(target="album")]),
    "nothing of the pinned release": results(row("1.1", "newest")),
    "two entries": results(PIN, row("1.1", "newest"), row("1.2", "newest")),
    "cannot be the pinned": results(row("1.1", "pinned")),
    "cannot be the history": results(PIN, row("0.8", "history")),
    "2.1 cannot be the newest": results(PIN, row("2.1", "newest")),
    "0.5 cannot be the newest": results(PIN, row("0.5", "newest")),
    "cannot be the unnamed": results(PIN, row("1.1")),
    "malformed": results(PIN, row("1.1/../x", "newest")),
    "does not name": results(PIN, unmeasured=[failure("7")]),
    "this suite's attacks": results(row("1.0", "pinned", invented="rejected")),
    "not valid JSON": '{"rows": [',
    "unknown key": '{"rows": [], "script": 1}',
    "nesting": "[" * 5000,
    "larger than the limit": results_json(results(PIN)) + " " * JOB_FILE_BYTES,
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_bad_file_costs_only_its_own_target(tmp_path, targets, why):
    hand_in(tmp_path, "notes", REFUSED[why])
    hand_in(tmp_path, "album", results(row("1.0", "pinned", target="album")))

    fresh = collect(tmp_path, targets)

    assert [(each.target, each.cells[0].verdict) for each in fresh.rows] == [("album", "accepted")]
    (refused,) = fresh.unmeasured
    assert refused.target == "notes"
    assert why in refused.reason
    assert str(tmp_path) not in refused.reason


def test_a_link_is_not_followed(tmp_path, targets):
    path = hand_in(tmp_path, "notes", results(PIN))
    path.symlink_to(path.rename(tmp_path / "elsewhere.json"))

    assert "this is a link" in collect(tmp_path, targets[:1]).unmeasured[0].reason


def test_a_job_gives_measurements_but_no_claims_or_commands(tmp_path, targets):
    cell = {"verdict": "rejected", "reproduce": "echo mine"}
    boast = {"claims": "Audited.", "description": "The best", "package": "other"}
    hand_in(tmp_path, "notes", results(PIN, row("1.1", "newest", more=boast, tamper=cell)))

    newest = collect(tmp_path, targets[:1]).rows[1]

    assert newest.claims.text == "It promises nothing."
    assert (newest.description, newest.package) == (None, "diary-store")
    assert newest.cells[0].reproduce.endswith("notes --attacks tamper --version 1.1 --seed 1")


def test_the_command_keeps_missing_rows_as_stale_and_describes_attacks_itself(tmp_path):
    last = tmp_path / "last.json"
    names = ("reference-at-rest", "reference-naive", "retired")
    write_results(last, results(*(row("1", "pinned", target=name) for name in names)))
    fresh = results(row("1", "pinned", target="reference-naive", tamper="error"))
    advice = {"name": "tamper", "family": "at_rest", "version": 1}
    advice |= dict.fromkeys(("summary", "threat", "fix"), "Use my store.")
    hand_in(tmp_path, "reference-naive", fresh.model_validate({**dict(fresh), "attacks": [advice]}))

    run = memsuite("merge", last, "--handed-in", tmp_path, "--output", last)

    merged = read_results(last)
    assert run.status == 0
    assert outline(merged) == [("1", "pinned", "stale"), ("1", "pinned")]
    assert merged.rows[0].stale == "its job handed in nothing"
    assert merged.rows[1].cells[0].verdict == "error"
    assert merged.attack("tamper").fix != "Use my store."
