"""The suite judges the guard like any other store."""

import pytest

from tests.support.command import check, with_json

pytestmark = pytest.mark.slow


@pytest.mark.in_turn(4)
@pytest.mark.parametrize(
    "store", ["langgraph-sqlite", "langgraph-postgres", "langgraph-store", "openai-agents"]
)
def test_the_row_that_a_red_one_names_passes(store):
    red = check(store, "--attacks", "tamper")
    assert red.status == 1 and f"`memsuite check {store}-guarded`" in red.stdout

    # The nightly run measures their isolation, and the sweep on PostgreSQL, which takes minutes.
    attacks = "extended,durability,records" + ",sweep" * ("postgres" not in store)
    run = check(red.row["guarded_as"], "--attacks", attacks)
    verdicts = list(run.verdicts.values())
    assert run.status == 0, run.stdout
    assert verdicts.count("rejected") >= 12 and set(verdicts) <= {"rejected", "held", "n/a"}
    if "sweep" in attacks:
        assert run.verdicts["sweep"] == "rejected" and not run.row["swept"]["left_out"]
    assert {run.verdicts[name] for name in ("crash", "full_disk", "bad_write")} == {"held"}


@pytest.mark.in_turn(2)
def test_a_hunt_finds_nothing(tmp_path):
    """Each run has a new seed, and so tries other sequences."""
    run = with_json(
        "hunt", "langgraph-sqlite-guarded", "--attacks=extended", "--budget", 500, cwd=tmp_path
    )

    assert run.status == 0, run.stdout
    assert "At rest: 500 tried" in run.stdout
