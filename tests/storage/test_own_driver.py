"""A target's own driver need only read what its store has written."""

import pytest

from tests.support.command import check
from tests.support.targets import STORES, write_target


@pytest.mark.slow
def test_a_driver_that_fails_on_an_emptied_store_voids_nothing(tmp_path):
    backend = f"{STORES}/driven.py:Driver"
    layout = {"kind": "custom", "driver": backend, "context": "owner", "content": "text"}
    target = write_target(tmp_path, "driven.py:Driven", storage=layout, refusals="driven.Tampered")

    run = check(target, "--attacks", "wipe")

    assert (run.status, run.verdicts) == (0, {"wipe": "rejected"})
    assert any(t.get("added") and t["verdict"] == "rejected" for t in run.cells["wipe"]["trials"])
