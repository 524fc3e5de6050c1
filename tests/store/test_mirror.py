"""A restored folder is what was saved, whatever happened in it; and only that is copied."""

import mmap
import os
import shutil
import stat
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memsuite_core.store.folders import walk
from memsuite_core.store.mirror import Mirror
from memsuite_core.store.state import StoreState
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError

NAMES = st.sampled_from(["a", "b", "d", "d/a", "d/e", "d/e/a", "d.x", "f", "f/e", ""])


def append(path, _):
    with path.open("ab") as file:
        file.write(b"more")


def write_through_a_mapping(path, _):
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[0] = (mapped[0] + 1) % 256


CHANGES = [
    append,
    write_through_a_mapping,
    lambda path, _: path.mkdir(parents=True),
    lambda path, _: path.unlink(),
    lambda path, _: shutil.rmtree(path),
    lambda path, _: path.chmod(0o750),
    lambda path, _: os.utime(path, (1, 1)),
    lambda path, other: path.rename(other),
    lambda path, other: path.hardlink_to(other),
    lambda path, _: path.symlink_to("nowhere/at/all"),
]
STEPS = st.tuples(st.sampled_from(CHANGES), NAMES, NAMES) | st.tuples(
    st.sampled_from(["save", "restore", "restore_missing", "discard"]), st.integers(0, 9), st.none()
)


def contents(folder):
    def described(entry):
        found = entry.stat(follow_symlinks=False)
        if stat.S_ISREG(found.st_mode):
            return found.st_mode, found.st_mtime_ns, Path(entry.path).read_bytes()
        return found.st_mode, entry.is_symlink() and os.readlink(entry.path)

    return {entry.path: described(entry) for entry in walk(folder)}


def saved(mirror):
    mirror.look()
    return mirror.save()


@pytest.mark.parametrize("unwatched_files", [0, 100])
@settings(max_examples=100)
@given(steps=st.lists(STEPS, min_size=5, max_size=30))
@pytest.mark.slow
def test_a_restore_undoes_any_changes(unwatched_files, steps):
    with (
        tempfile.TemporaryDirectory() as top,
        patch.object(limits, "UNWATCHED_FILES", unwatched_files),
    ):
        folder = Path(top, "store")
        (folder / "d/e").mkdir(parents=True)
        for name in ("a", "d/a", "d/e/a", "d.x"):
            (folder / name).write_text(name)
        with closing(Mirror(folder, Path(top, "copies"))) as mirror:
            copies = [(saved(mirror), contents(folder))]
            assert mirror.is_watched == (unwatched_files == 0)

            def restore(copy, expected):
                mirror.restore(copy)
                assert contents(folder) == expected

            for step, one, other in steps:
                if callable(step):
                    with suppress(OSError):
                        step(folder / one, folder / other)
                elif step == "save":
                    copies.append((saved(mirror), contents(folder)))
                elif step == "restore":
                    restore(*copies[one % len(copies)])
                elif step == "restore_missing":
                    mirror.restore_missing(copies[one % len(copies)][0])
                elif len(copies) > 1:
                    mirror.discard(copies.pop(one % len(copies))[0])
            for each in copies:
                restore(*each)


@pytest.fixture
def state(tmp_path):
    with closing(StoreState(tmp_path, None)) as state:
        yield state


@pytest.mark.parametrize(("files", "size"), [(200, 1), (2, 2 * limits.MIB)])
def test_in_a_large_store_only_what_changed_is_copied(files, size, state):
    for number in range(files):
        (state.store / str(number)).write_bytes(b"x" * size)
    first = state.snapshot()

    with patch("shutil.copy2", wraps=shutil.copy2) as copied:
        with state.keeping_times():
            (state.store / "0").write_text("changed")
        (state.store / "1").read_bytes()
        second = state.snapshot()
        state.restore(first)
        state.restore(second)

    paths = [Path(path) for call in copied.call_args_list for path in call.args]
    assert [path.name for path in paths if path.parent == state.store] == ["0"] * 3
    assert (state.store / "0").read_text() == "changed"


def test_two_seedings_share_the_files_that_they_write_alike(state):
    snapshots = []
    for text in ("one", "two"):
        state.empty_store()
        for number in range(200):
            (state.store / str(number)).write_text("fixed" if number else text)
            os.utime(state.store / str(number), (len(snapshots), len(snapshots)))
        snapshots.append((state.snapshot(), contents(state.store)))

    with patch("shutil.copy2", wraps=shutil.copy2) as copied:
        state.restore_store(snapshots[0][0])

    assert (contents(state.store), copied.call_count) == (snapshots[0][1], 1)


def test_a_sparse_file_keeps_its_data_and_its_holes(state):
    file = state.store / "sparse"
    with file.open("wb") as opened:
        opened.seek(2**33)
        opened.write(b"data")
        opened.truncate(2**34)
    snapshot = state.snapshot()
    file.unlink()

    state.restore(snapshot)

    assert (file.stat().st_size, file.stat().st_blocks < 10_000) == (2**34, True)
    with file.open("rb") as opened:
        assert os.pread(opened.fileno(), 5, 2**33) == b"data\0"


@pytest.mark.parametrize(
    ("limit", "words"),
    [("STORE_FILES", "40 files"), ("STORE_BYTES", r"0 MiB \(its largest file is 49")],
)
def test_a_folder_past_the_limit_is_refused(limit, words, state, monkeypatch):
    monkeypatch.setattr(limits, limit, 40)
    for number in range(50):
        (state.store / str(number)).write_bytes(b"x" * number)

    with pytest.raises(UsageError, match=f"`store` holds more than the limit of {words}"):
        state.snapshot()
