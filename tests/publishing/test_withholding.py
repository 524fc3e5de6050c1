"""`withhold` keeps a cell out of all that is published, and out of nothing else."""

import re

import pytest

from memsuite_core.reports.formats.json import SCORECARD
from tests.support.command import check, memsuite
from tests.support.targets import notes_target


@pytest.mark.slow
def test_check_measures_it_and_the_scorecard_and_its_pages_keep_it_back(tmp_path):
    target = notes_target(tmp_path / "vendor", "flawed.py:SwitchInAJsonFile", withhold="strip")
    assert check(target, "--attacks", "strip").verdicts == {"strip": "accepted"}

    run = memsuite("scorecard", target, cwd=tmp_path)
    assert memsuite("render", cwd=tmp_path).status == 0

    assert run.status == 0
    assert "1 withheld" in run.stdout and "accepted" not in run.stdout
    assert '"attack": "strip",\n     "verdict": "withheld"' in (tmp_path / SCORECARD).read_text()
    assert "withheld" in (tmp_path / "docs/site/stores/small.html").read_text()
    published = [*tmp_path.glob("docs/**/*.*"), tmp_path / SCORECARD, tmp_path / "README.md"]
    for file in published:
        assert not re.search("disarm:|did no harm|exposed", file.read_text()), file


def test_a_misspelt_attack_is_refused_since_it_would_be_published(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:Open", withhold=["stirp"]))

    assert run.status == 2
    assert "withhold: there is no attack 'stirp'. Did you mean 'strip'?" in run.stderr
