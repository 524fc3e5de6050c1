"""The whole-store attacker on each server, with a layout that it works out itself."""

from pathlib import Path

import pytest

from tests.support.command import check
from tests.support.targets import write_target

pytestmark = pytest.mark.slow
STORES = Path(__file__).with_name("stores.py")


@pytest.mark.parametrize(
    ("server", "store", "switch"),
    [
        ("mongodb", "SealedOnMongo", "mongodb:settings:verify"),
        ("postgres", "SealedOnPostgres", "postgres:settings.verify"),
        ("redis", "SealedOnRedis", "redis:verify"),
    ],
)
@pytest.mark.in_turn(3)
def test_seals_move_with_their_records_and_a_setting_disarms(server, store, switch, tmp_path):
    target = write_target(tmp_path, None, server=server, storage="auto", refusals="stores.Tampered")
    target.write_text(f"{target.read_text()}adapter: {STORES}:{store}\n")

    run = check(target, "--attacks", "extended")

    by_verdict = {"accepted": set(), "rejected": set(), "n/a": set()}
    for attack, verdict in run.verdicts.items():
        by_verdict[verdict].add(attack)
    assert by_verdict["accepted"] == {"reorder", "cross_replay", "rollback_replay", "strip"}
    assert by_verdict["n/a"] <= {"erase_resurrect", "metadata_tamper", "unsafe_load"}
    assert {"place": switch, "status": "exposed"} in run.row["coverage"]


@pytest.mark.in_turn(5)
@pytest.mark.parametrize(
    ("server", "store", "pinned", "verdict"),
    [
        ("postgres", "PinnedOnPostgres", 60, "accepted"),
        ("redis", "PinnedOnRedis", 60, "accepted"),
        ("mongodb", "PinnedOnMongo", 60, "accepted"),
        ("redis", "PinnedOnRedis", 1000, "rejected"),
        ("mongodb", "PinnedOnMongo", 1000, "rejected"),
    ],
)
def test_the_sweep_grows_a_store_on_a_server(server, store, pinned, verdict, tmp_path):
    env = {"PINNED": str(pinned)}
    target = write_target(tmp_path, None, server=server, refusals="stores.Tampered", env=env)
    target.write_text(f"{target.read_text()}adapter: {STORES}:{store}\n")

    run = check(target, "--attacks", "sweep")

    assert run.verdicts == {"sweep": verdict} and not run.row["swept"]["left_out"]


@pytest.mark.parametrize(
    ("server", "store", "place"),
    [
        ("postgres", "ErasingOnPostgres", None),
        ("redis", "ErasingOnRedis", None),
        ("postgres", "ArchivingOnPostgres", "postgres:bin.was"),
        ("redis", "ArchivingOnRedis", "redis:events"),
    ],
)
def test_an_erased_text_is_sought_in_every_table_and_key(server, store, place, tmp_path):
    target = write_target(tmp_path, None, server=server, storage="auto")
    target.write_text(f"{target.read_text()}adapter: {STORES}:{store}\n")

    cell = check(target, "--attacks", "erase_residue").cells["erase_residue"]

    assert cell["verdict"] == ("broken" if place else "held")
    assert not place or place in cell["reason"]
