"""Files that were written for a release open whole in every later one."""

import json
from pathlib import Path

import pytest

from memsuite_core.reports.formats.json import read_results
from memsuite_core.target.consent import ConsentFile
from memsuite_core.util.files.yaml_file import read_yaml
from tests.support.command import check, memsuite
from tests.support.scorecards import project

pytestmark = pytest.mark.slow

FIRST = Path(__file__).parent / "1"


def test_a_target_and_its_baseline():
    run = check(FIRST, "--attacks=tamper,memory_injection", "--baseline", FIRST / "baseline.yml")

    assert (run.status, run.row["version"]) == (0, "1.10")


@pytest.mark.parametrize("attacks", ["standard", "context_leak,path_escape"])
def test_a_baseline_whose_broken_entries_list_no_trials(attacks):
    run = check("reference-leaky", "--attacks", attacks, "--baseline", FIRST / "leaky-baseline.yml")

    assert run.status == 0, run.stdout


# The first release wrote `served` for a changed label that no read shows, which is now `unnoticed`.
@pytest.mark.parametrize(("name", "changed"), [("plain", ["metadata_tamper"]), ("chained", [])])
def test_what_init_wrote_is_still_compared_with_its_whole_baseline(name, changed):
    known = FIRST / f"notes/{name}-baseline.yml"

    run = check(FIRST / f"notes/{name}.yml", "--baseline", known, "--attacks", "standard")

    gaps = {attack: gap["status"] for attack, cell in run.cells.items() for gap in cell["gaps"]}
    assert [attack for attack, status in gaps.items() if status != "known"] == changed
    assert (run.status, run.results["gate"]["not_compared"]) == (len(changed), 0)


@pytest.mark.parametrize(
    "name", ["results.json", "notes/plain-results.json", "notes/chained-results.json"]
)
def test_results(name):
    opened = read_results(FIRST / name).model_dump(mode="json", exclude_unset=True)

    assert opened == json.loads((FIRST / name).read_text())


@pytest.mark.parametrize(
    "name",
    [
        "lines-tamper",
        "lines-memory_injection",
        "notes/chained-truncate",
        "notes/chained-erase_resurrect",
    ],
)
def test_proofs(name):
    assert memsuite("replay", FIRST / f"{name}.json").status == 1


def test_consent():
    consent = read_yaml(FIRST / "consent.yml").validate(ConsentFile)

    assert (consent.hosts, str(consent.expires)) == (("staging.example.com:443",), "2027-03-31")


def test_a_site_is_rendered_from_old_results(tmp_path):
    project(tmp_path, json.loads((FIRST / "notes/plain-results.json").read_text()), readme=None)

    assert memsuite("render", cwd=tmp_path).status == 0
    assert 'data-level="0"' in (tmp_path / "docs/site/index.html").read_text()
