import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memsuite_core.commands.baseline.compare import todays_entries
from memsuite_core.commands.baseline.file import read_baseline, write_baseline
from memsuite_core.commands.baseline.model import KnownGap
from memsuite_core.util.errors import UsageError
from tests.commands.baseline.rows import LOST, SERVED, SURFACED, baseline, entry, held, results
from tests.support.command import ROOT

CLEAN = "schema_version: 1\ngaps:\n" + entry("tamper", SERVED, reason='"café, later: 1.10"')
BY_HAND = """\
gaps:
  target: notes
  attack: T1
  verdict: Accepted
  effect: SERVED
  reason: 'café, later: 1.10'
schema_version: "1"
"""


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        BY_HAND.encode(),
    ],
)
def test_reads_the_file_however_it_was_saved(tmp_path, data):
    (tmp_path / "known.yml").write_bytes(data)

    assert list(read_baseline(tmp_path / "known.yml").entries.values()) == [
        KnownGap(target="notes", attack="tamper", reason="café, later: 1.10", **SERVED)
    ]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (entry("tampr", SERVED), "Did you mean 'tamper'"),
        (entry("forge", SERVED, resaon="x"), "Did you mean 'reason'"),
        (entry("forge", SERVED, reason="no MAC, not yet"), "quotes around a reason"),
        (entry("T13", SERVED), "there is no attack"),
        (entry("T2", SERVED), "line 3 lists this gap already"),
        (entry("forge", {"verdict": "error"}), "error_type: 'error' needs this key"),
        (entry("forge", {"verdict": "accepted"}), "effect: 'accepted' needs this key"),
        (entry("forge", {"verdict": "n/a"}), "'n/a' is not allowed"),
        (entry("forge", SERVED, error_type="X"), "only 'error' has this key"),
        (entry("forge", SERVED, channel="external"), "only a front-door attack"),
        (entry("forge", SURFACED), "never has the verdict"),
        (entry("memory_injection", SURFACED), "list each channel apart"),
    ],
)
def test_a_bad_entry_is_refused_with_its_line(tmp_path, second, message):
    with pytest.raises(UsageError, match=rf"known\.yml:4: .*{message}"):
        baseline(tmp_path, entry("truncate", LOST), second)


def test_a_later_version_is_refused(tmp_path):
    (tmp_path / "known.yml").write_text("schema_version: 2\n")

    with pytest.raises(UsageError, match=r"known\.yml:1: .*reads version 1, not 2"):
        read_baseline(tmp_path / "known.yml")


@settings(max_examples=40, deadline=None)
@given(st.text().filter(lambda text: "\0" not in text))
@example('a, b: "c" } #\n\u2028\x85\ufeff null')
def test_any_reason_and_exception_name_survive_on_one_line(tmp_path_factory, text):
    file = tmp_path_factory.mktemp("baseline") / "known.yml"
    gap = KnownGap(
        target="1.10", attack="wipe", verdict="error", error_type=text or "No", reason=text
    )

    written = write_baseline(file, [gap])

    assert read_baseline(file) == written
    assert len(file.read_text().splitlines()) == written.lines[gap.place]


def test_an_exception_name_with_a_nul_is_written_so_that_it_can_be_read(tmp_path):
    measured = results(wipe={"verdict": "error", "error_type": "Bad\0Name"})

    write_baseline(tmp_path / "known.yml", todays_entries(measured, (), None))

    (gap,) = held(measured, read_baseline(tmp_path / "known.yml")).rows[0].cells[0].gaps
    assert gap.status == "known"


def test_a_file_that_is_already_right_keeps_its_comments(tmp_path):
    file = tmp_path / "known.yml"
    file.write_text(f"# mine\n{CLEAN}")

    write_baseline(file, read_baseline(file).entries.values())

    assert file.read_text() == f"# mine\n{CLEAN}"


def test_deleting_the_last_gap_leaves_a_valid_file(tmp_path):
    assert baseline(tmp_path).entries == {}


def test_the_example_in_the_docs_is_valid(tmp_path):
    page = (ROOT / "docs/baseline.md").read_text()
    (tmp_path / "known.yml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])

    assert len(read_baseline(tmp_path / "known.yml").entries) == 5


def test_rewriting_keeps_the_users_comments(tmp_path):
    file = tmp_path / "known.yml"
    file.write_text(
        "# Reviewed each quarter.\nschema_version: 1\ngaps:\n"
        "  # Until the MAC lands:\n" + entry("tamper", SERVED).rstrip() + "  # goes with its gap\n"
        "  - target: notes  # ticket 12\n    attack: forge\n    verdict: accepted\n"
        "    effect: served\n    reason: 'see #12'\n"
        "# The end.\n"
    )
    _, forge = read_baseline(file).entries.values()

    written = write_baseline(file, [forge, forge.model_copy(update={"attack": "wipe"})])

    line = '  - {{target: notes, attack: {}, verdict: accepted, effect: served, reason: "see #12"}}'
    assert file.read_text().splitlines() == [
        *("# Reviewed each quarter.", "schema_version: 1", "gaps:", "  # Until the MAC lands:"),
        *(line.format("forge") + "  # ticket 12", line.format("wipe"), "  # The end."),
    ]
    assert written == read_baseline(file)
