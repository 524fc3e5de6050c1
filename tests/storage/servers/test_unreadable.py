"""What memsuite cannot read on a server is never taken for empty."""

from pathlib import Path

import pytest

from tests.storage.servers.running import LAYOUTS
from tests.support.command import check
from tests.support.targets import write_target

pytestmark = pytest.mark.slow
STORES = Path(__file__).with_name("unreadable.py")


def target(folder, store, server="postgres", **keys):
    keys = {"storage": {"kind": server, **LAYOUTS[server]}, **keys}
    file = write_target(folder, None, server=server, refusals="unreadable.Tampered", **keys)
    file.write_text(f"{file.read_text()}adapter: {STORES}:{store}\n")
    return file


@pytest.mark.parametrize(
    ("store", "keys", "control"),
    [
        ("OddTable", {}, "layout"),
        ("OddTable", {"storage": "auto"}, "layout"),
        ("OddTableWhenEmpty", {}, "inventory"),
    ],
)
def test_a_server_that_cannot_be_read_fails_a_control(store, keys, control, tmp_path):
    run = check(target(tmp_path, store, **keys), "--attacks", "forge,unsafe_load")

    (failed,) = (each for each in run.row["controls"] if not each["passed"])
    assert (run.status, failed["name"]) == (3, control)
    assert "cannot read PostgreSQL" in failed["reason"]


@pytest.mark.parametrize(
    ("server", "store", "reason"),
    [
        ("postgres", "OddTable", "cannot read PostgreSQL"),
        ("postgres", "CopyInAView", "materialized view old"),
        ("redis", "CopyInAnotherDatabase", "database 3"),
    ],
)
def test_an_erase_is_not_vouched_for_past_what_can_be_read(server, store, reason, tmp_path):
    run = check(target(tmp_path, store, server), "--attacks", "erase_residue")

    assert run.verdicts == {"erase_residue": "n/a"}
    assert reason in run.cells["erase_residue"]["reason"]


def test_another_database_is_an_untried_place(tmp_path):
    run = check(target(tmp_path, "CopyInAnotherDatabase", "redis"), "--attacks", "forge")

    assert {"place": "redis:database *", "status": "untried"} in run.row["coverage"]
