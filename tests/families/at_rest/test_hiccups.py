"""A record that is missing once, or only beside another lane, accuses nobody."""

import pytest

from tests.support.command import check
from tests.support.targets import notes_target, write_target


def with_hiccup(folder, name, number, attacks, make=notes_target):
    (folder / "reads").unlink(missing_ok=True)
    env = {"OUTSIDE": str(folder), "HICCUP": number}
    target = make(folder, f"defaults.py:{name}", env=env, writable=".")
    run = check(target, "--attacks", attacks, "--seed", 1)
    return run, (folder / "reads").stat().st_size


@pytest.mark.parametrize("name", ["Hiccups", "HiccupsBeforeItsAudit"])
@pytest.mark.slow
def test_an_empty_read_in_a_trial_is_no_verdict(name, tmp_path):
    calm, reads = with_hiccup(tmp_path, name, 0, "snapshot_rollback")
    # The closing control makes the last four reads, and a refused trial the three before them.
    number = next(n for n in range(reads - 4, 0, -1) if _is_replayed(tmp_path, name, n, reads))

    run, _ = with_hiccup(tmp_path, name, number, "snapshot_rollback")

    assert run.verdicts == calm.verdicts == {"snapshot_rollback": "rejected"}
    assert run.status == 0


def _is_replayed(folder, name, number, calm_reads):
    return with_hiccup(folder, name, number, "snapshot_rollback")[1] > calm_reads


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "attacks", "make"),
    [
        ("Hiccups", "truncate,snapshot_rollback", notes_target),
        ("HiccupsInATable", "lost_write", lambda *a, **k: write_target(*a, **k, storage="none")),
    ],
)
@pytest.mark.in_turn(2)
def test_no_place_of_one_empty_read_gives_an_accusation(name, attacks, make, tmp_path):
    calm, reads = with_hiccup(tmp_path, name, 0, attacks, make)
    # A race is run for two seconds, and each of its runs reads alike.
    numbers = range(1, 9) if attacks == "lost_write" else range(reads - 30, reads + 1)

    statuses = {n: with_hiccup(tmp_path, name, n, attacks, make)[0].status for n in numbers}

    assert calm.status == 0
    assert [number for number, status in statuses.items() if status == 1] == []
    assert 0 in statuses.values()
