"""Where memsuite chooses a file's name, it replaces only what it wrote."""

from contextlib import ExitStack

import pytest

from memsuite_core.install.cache import CacheSlot
from tests.support.command import memsuite

pytestmark = pytest.mark.slow

KEEP = ["check", "reference-naive", "--attacks=T1", "--keep=."]
HUNT = ["hunt", "reference-naive", "--attacks=T1", "--budget=1", "--proofs=."]


@pytest.mark.parametrize(
    ("arguments", "name", "named"),
    [
        (KEEP, "reference-naive/store.py", "reference-naive"),
        (KEEP, "reference-naive/CACHEDIR.TAG", "reference-naive"),
        (KEEP, "reference-naive", "reference-naive"),
        (HUNT, "reference-naive-tamper.json", "reference-naive-tamper.json"),
        (["schema"], "docs/schemas/target.schema.json", "target.schema.json"),
    ],
)
def test_a_file_in_the_way_is_named_and_stays(arguments, name, named, tmp_path):
    file = tmp_path / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("{}")

    run = memsuite(*arguments, cwd=tmp_path)

    assert run.status == 2
    assert named in run.stderr.splitlines()[-1] + run.stderr.splitlines()[0]
    assert {path: path.read_text() for path in tmp_path.rglob("*") if path.is_file()} == {
        file: "{}"
    }


@pytest.mark.parametrize("arguments", [KEEP, HUNT])
def test_a_second_run_replaces_the_firsts_files(arguments, tmp_path):
    (tmp_path / "mine").touch()

    assert [memsuite(*arguments, cwd=tmp_path).status for _ in range(2)] == [1, 1]
    assert not (tmp_path / "CACHEDIR.TAG").exists()


@pytest.mark.parametrize("is_shared", [False, True])
def test_backups_are_not_told_to_skip_the_users_files(is_shared, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path))
    if is_shared:
        (tmp_path / "thesis.tex").touch()

    with ExitStack() as holder:
        build = CacheSlot("notes").build(holder, lambda folder: None)

    assert (tmp_path / "CACHEDIR.TAG").exists() != is_shared
    assert (build / "CACHEDIR.TAG").exists()
