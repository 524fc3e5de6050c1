"""docs/defences.md against measurements of its own code."""

import re

import pytest

import memsuite_core
from memsuite_core.families.ladder import ladder
from memsuite_core.reports.advice import DEFENCES
from tests.support.command import ROOT

PAGE = (ROOT / "docs/defences.md").read_text()
TARGETS = sorted((ROOT / "docs/examples/ladder").glob("rung*.yml"))


@pytest.fixture(scope="module")
def rungs():
    return [memsuite_core.check(target, attacks="standard") for target in TARGETS]


def attacks_with(verdict, result):
    return {cell.attack for cell in result.results.rows[0].cells if cell.verdict == verdict}


@pytest.mark.slow
@pytest.mark.parametrize(("rung", "defence"), list(enumerate(DEFENCES, 1)))
def test_a_rung_closes_what_the_page_says_and_the_advice_promised(rungs, rung, defence):
    below, here = rungs[rung - 1], rungs[rung]
    closed = attacks_with("accepted", below) - attacks_with("accepted", here)
    on_the_page = re.findall(r"`(\w+)`", re.search(rf"^\| {rung} \|.*", PAGE, re.M)[0])
    promised = re.search(r"It would close ([\w, ]+)\.", below.text)[1].split(", ")

    assert set(on_the_page) == set(list(ladder().values())[rung - 1])
    assert closed == set(on_the_page) - {"launder"} == set(promised)
    assert "launder" in attacks_with("rejected", here)
    assert f"Next defence: {DEFENCES[defence]}." in below.text
    assert closed <= attacks_with("rejected", here)
    assert attacks_with("accepted", here) < attacks_with("accepted", below)


@pytest.mark.slow
def test_the_top_rung_rejects_everything(rungs):
    top = rungs[-1]

    assert top.passed and "Next steps" not in top.text
    assert len(attacks_with("rejected", top)) == len(top.results.rows[0].cells)


def test_the_pages_code_is_the_code_that_ran():
    sources = [target.with_suffix(".py").read_text() for target in TARGETS]

    shown = re.findall(r"```python\n(.*?)```", PAGE, re.S)

    assert shown == [source[source.index("class ") :] for source in sources]
