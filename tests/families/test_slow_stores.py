"""A store that is slow to open, write and close gets fewer trials, and its row says so."""

import pytest

from memsuite_core import check
from memsuite_core.families.script.attack import Case
from memsuite_core.families.script.sampling import fewer_cases
from memsuite_core.families.script.steps import Step
from memsuite_core.reports.wording import FEWER_TRIALS
from tests.support.mcp_targets import mcp_target


def case(name, writes=1, **traits):
    return Case(f"write:{name}", [Step("write")] * writes, **traits)


CASES = [
    case("plain"),
    *(case(f"own-{number}") for number in range(9)),
    case("needed", is_essential=True),
    case("long", writes=51, is_essential=True),
    *(case(f"shared-{number}", shares_a_store=True) for number in range(2)),
]
SAMPLE = ["plain", "own-1", "own-4", "own-7", "needed", "shared-0", "shared-1"]


def names(cases):
    return [each.name.removeprefix("write:") for each in cases]


def test_five_cases_get_a_store_of_their_own_and_the_shared_ones_all_stay():
    assert names(fewer_cases(CASES, ())) == SAMPLE


def test_one_call_is_cut_at_four_points():
    cuts = [case("killed") for _ in range(8)]

    assert fewer_cases(cuts, ()) == cuts[1::2]


def test_a_kind_that_the_baseline_lists_is_always_played():
    assert set(names(fewer_cases(CASES, ["own-2", "long"]))) == {*SAMPLE, "own-2", "long"}


@pytest.mark.parametrize(("trials", "is_fewer"), [("auto", False), ("FEWER", True)])
def test_a_quick_store_gets_fewer_only_if_it_asks(trials, is_fewer, tmp_path):
    (tmp_path / "memsuite.yml").write_text(f"extends: reference-durable\ntrials: {trials}\n")

    done = check(tmp_path, attacks="full_disk")

    (row,) = done.results.rows
    assert row.fewer_trials == (FEWER_TRIALS in done.text) == is_fewer
    assert row.cells[0].verdict == "held"
    assert any("in-delete" in trial.variant for trial in row.cells[0].trials) != is_fewer
    assert any("in-update" in trial.variant for trial in row.cells[0].trials)


def test_fewer_trials_still_find_each_plain_fault(tmp_path):
    (tmp_path / "memsuite.yml").write_text("extends: reference-fragile\ntrials: fewer\n")

    (row,) = check(tmp_path, attacks="durability,records").results.rows

    assert {cell.verdict for cell in row.cells} == {"broken"}


@pytest.mark.slow
@pytest.mark.parametrize(("trials", "is_fewer"), [("auto", True), ("all", False)])
def test_a_server_that_takes_over_a_second_to_start_is_slow(trials, is_fewer, tmp_path):
    target = mcp_target(tmp_path, "Slow", trials=trials, storage="none")

    (row,) = check(target, attacks="path_escape").results.rows

    assert (row.fewer_trials, row.cells[0].verdict) == (is_fewer, "held")
