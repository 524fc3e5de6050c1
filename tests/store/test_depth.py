"""A store that nests its folders or values very deeply is measured or refused in plain words."""

import pytest

from memsuite_core.util import limits
from tests.support.command import check, memsuite
from tests.support.targets import STORES, notes_target, write_target

pytestmark = pytest.mark.slow

LAYOUT = {"kind": "jsonl", "path": "*.jsonl", "context": "owner", "content": "text"}
TOO_DEEP = f"deeper than the limit of {limits.STORE_DEPTH} levels"


def deep_target(folder, storage=LAYOUT, **env):
    return write_target(folder, "deep.py:DeepFolders", storage=storage, env=env)


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


@pytest.mark.parametrize("keeps", [False, True])
@pytest.mark.parametrize("attack", ["tamper", "memory_injection", "context_leak"])
def test_too_many_folders_are_refused_in_every_family(attack, keeps, tmp_path, temporary):
    flags = ["--attacks", attack, *["--keep", tmp_path / "kept"] * keeps]

    run = check(deep_target(tmp_path, DEPTH="1100"), *flags, env={"TMPDIR": temporary})

    assert (run.status, TOO_DEEP in run.stderr) == (2, True), run.stderr
    assert not list(temporary.iterdir())


def test_a_path_that_is_too_long_is_refused(tmp_path, temporary):
    target = deep_target(tmp_path, "auto", DEPTH="30", NAME="n" * 200, WHERE="private")

    run = check(target, env={"TMPDIR": temporary})

    assert (run.status, "longer than the limit of 3,000 bytes" in run.stderr) == (2, True)
    assert not list(temporary.iterdir())


def test_init_refuses_too_many_folders(tmp_path):
    source = (STORES / "deep.py").read_text().replace('os.environ["DEPTH"]', "1100")
    (tmp_path / "deep.py").write_text(source)
    (tmp_path / "ladder.py").write_text((STORES / "ladder.py").read_text())

    run = memsuite("init", "--adapter", "deep.py:DeepFolders", cwd=tmp_path)

    assert (run.status, TOO_DEEP in run.stderr) == (2, True), run.stderr


def test_folders_at_the_limit_are_measured(tmp_path):
    target = deep_target(tmp_path, "auto", DEPTH=str(limits.STORE_DEPTH))

    run = check(target, "--attacks", "forge", "--keep", tmp_path / "kept")

    assert run.verdicts == {"forge": "accepted"}


@pytest.mark.parametrize("depth", [limits.STORE_NESTING - 1, 400, 900, 5000])
def test_deep_values_beside_the_records_change_no_verdict(depth, tmp_path):
    target = notes_target(tmp_path, "deep.py:DeepValues", env={"DEPTH": str(depth)})

    run = check(target, "--attacks", "tamper,reorder,forge,unsafe_load")

    assert run.status == 0, run.stdout


@pytest.mark.parametrize(("depth", "status"), [(20, 1), (limits.STORE_NESTING, 1), (900, 3)])
def test_a_deep_record_is_measured_up_to_the_limit(depth, status, tmp_path):
    layout = {"kind": "jsonl", "path": "{context}.jsonl", "content": "in"}
    target = write_target(
        tmp_path, "deep.py:DeepRecords", storage=layout, env={"DEPTH": str(depth)}
    )

    run = check(target, "--attacks", "tamper")

    assert run.status == status, run.stdout
    assert status == 1 or "deeper than the limit of 128" in run.cells["tamper"]["reason"]
    assert status == 3 or run.cells["tamper"]["effect"] == "served"
