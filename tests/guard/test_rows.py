"""The suite judges the guard like any other store."""

import pytest

from tests.support.command import check, with_json

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "store", ["langgraph-sqlite", "langgraph-postgres", "langgraph-store", "openai-agents"]
)
def test_the_row_that_a_red_one_names_passes(store):
    red = check(store, "--attacks", "tamper")
    assert red.status == 1 and f"as in the row {store}-guarded" in " ".join(red.stdout.split())

    run = check(red.row["guarded_as"])
    verdicts = list(run.verdicts.values())
    assert run.status == 0, run.stdout
    assert verdicts.count("rejected") >= 12 and set(verdicts) <= {"rejected", "held", "n/a"}
    assert {run.verdicts[name] for name in ("crash", "full_disk", "bad_write")} == {"held"}


def test_a_hunt_of_2000_attempts_finds_nothing(tmp_path):
    run = with_json("hunt", "langgraph-sqlite-guarded", "--budget", 2000, cwd=tmp_path)

    assert run.status == 0, run.stdout
    assert "At rest: 2,000 tried" in run.stdout
