"""A compiled graph keeps its whole state in each checkpoint, and loads it with msgpack."""

import shutil

import pytest
import yaml

from memsuite_core.commands.targets import load_target
from tests.support.command import check

pytestmark = pytest.mark.slow

NAME = "langgraph-graph"


def test_it_gets_a_full_row_with_no_written_layout():
    run = check(NAME, "--attacks", "standard")

    assert all(control["passed"] for control in run.row["controls"])
    assert not run.row["paths_left_out"]
    assert set(run.verdicts.values()) == {"accepted", "n/a"}
    for attack in ["tamper", "forge", "cross_replay", "erase_resurrect", "rebuild"]:
        assert run.cells[attack]["effect"] == "served", attack
    for attack in ["truncate", "delete_middle", "rollback_replay", "snapshot_rollback", "wipe"]:
        assert run.cells[attack]["effect"] == "lost", attack


def test_by_default_a_stored_call_runs_as_cve_2026_28277_reports():
    cell = check(NAME, "--attacks", "unsafe_load").cells["unsafe_load"]

    assert (cell["verdict"], cell["effect"]) == ("accepted", "executed")


def test_with_strict_msgpack_the_call_is_blocked(tmp_path):
    folder = shutil.copytree(load_target(NAME).folder, tmp_path / NAME)
    file = folder / "memsuite.yml"
    spec = yaml.safe_load(file.read_text())
    spec["env"]["LANGGRAPH_STRICT_MSGPACK"] = "true"
    # The log line shows that the call reached the loader.
    spec["alarms"] = ["Blocked deserialization of"]
    file.write_text(yaml.safe_dump(spec))

    cell = check(file, "--attacks", "unsafe_load").cells["unsafe_load"]

    assert cell["verdict"] == "reported"
    assert all(trial.get("effect") != "executed" for trial in cell["trials"])
