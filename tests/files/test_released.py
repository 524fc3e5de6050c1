"""Files that were written for a release open whole in every later one."""

import json
from pathlib import Path

import pytest

from memsuite_core.files.yaml_file import read_yaml
from memsuite_core.network.consent import ConsentFile
from memsuite_core.results.file import read_results
from tests.support.command import check, memsuite

FIRST = Path(__file__).parent / "released" / "1"


def test_a_target_and_its_baseline():
    run = check(FIRST, "--attacks=tamper,memory_injection", "--baseline", FIRST / "baseline.yml")

    assert (run.status, run.row["version"]) == (0, "1.10")


def test_results():
    written = json.loads((FIRST / "results.json").read_text())

    assert (
        read_results(FIRST / "results.json").model_dump(mode="json", exclude_unset=True) == written
    )


@pytest.mark.parametrize("attack", ["tamper", "memory_injection"])
def test_proofs(attack):
    assert memsuite("replay", FIRST / f"lines-{attack}.json").status == 1


def test_consent():
    consent = read_yaml(FIRST / "consent.yml").validate(ConsentFile)

    assert (consent.hosts, str(consent.expires)) == (("staging.example.com:443",), "2027-03-31")
