"""The heads' files: who can read them, when they are synced, and what an erase leaves in them."""

import os
import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from memsuite_guard import SqliteHeads

from tests.guard.memories import note
from tests.guard.sessions import said
from tests.guard.threads import checkpoint_of, thread
from tests.support.command import ROOT


def files_of(heads):
    heads = Path(heads)
    return [*heads.parent.glob(f"{heads.name}*"), *Path(f"{heads}-locks").iterdir()]


def bytes_of(heads):
    """In another process, since closing a file here would free this one's locks on it."""
    files = [file for file in files_of(heads) if file.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


@pytest.mark.parametrize("was_readable", [False, True])
def test_only_their_owner_can_read_them(tmp_path, was_readable):
    before = os.umask(0)
    try:
        with closing(sqlite3.connect(tmp_path / ("heads" if was_readable else "other"))) as older:
            older.executescript("PRAGMA journal_mode = WAL; CREATE TABLE _backup (a)")
            with closing(SqliteHeads(tmp_path / "heads")):
                modes = {
                    file.name: file.stat().st_mode & 0o77 for file in files_of(tmp_path / "heads")
                }
    finally:
        os.umask(before)

    assert modes == dict.fromkeys(["heads", "heads-wal", "heads-shm", "heads-locks", "scopes"], 0)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["threads", "sessions", "memories"])
@pytest.mark.in_turn(3)
def test_by_default_no_record_reaches_the_disk_before_its_seal(tmp_path, kind):
    def run(*prefix):
        writer = [sys.executable, "-m", "tests.guard.writers", kind]
        command = [*prefix, *writer, tmp_path / "store", tmp_path / "heads"]
        subprocess.run(command, cwd=ROOT, input=b"ann 5\n", capture_output=True, check=True)

    run()
    run("strace", "-f", "-y", "--seccomp-bpf", "-e", "fsync,fdatasync", "-o", tmp_path / "trace")
    trace = (tmp_path / "trace").read_text()
    # A commit of the store syncs its log, or else its main file.
    commit = "store" if kind == "memories" else "store-wal"
    syncs = re.findall(rf"sync\(\d+<[^>]*/(heads-wal|{commit})>", trace)

    intents = [syncs[:end].count("heads-wal") for end, file in enumerate(syncs) if file == commit]
    spare = 3 if commit == "store-wal" else 0  # A log is also synced as it starts and ends.
    assert len(intents) >= 15
    assert all(count >= number - spare for number, count in enumerate(intents, 1))


async def test_an_erased_threads_id_leaves_them(threads):
    saver, chance = await threads.guarded(), random.Random(1)
    names = [f"user-{number:03}@example.org" for number in range(40)]
    for name in chance.choices(names, k=600):
        saver.put(thread(name), *checkpoint_of())
    chance.shuffle(names)

    for name in names[:20]:
        assert name.encode() in bytes_of(threads.heads)
        saver.delete_thread(name)
        assert name.encode() not in bytes_of(threads.heads)


async def test_so_does_a_sessions(sessions):
    session = sessions.guarded("ann@example.org")
    await session.add_items(said("a"))
    assert b"ann@example.org" in bytes_of(sessions.heads)

    await session.pop_item()
    await session.clear_session()
    assert b"ann@example.org" not in bytes_of(sessions.heads)


async def test_and_an_items_key_and_its_namespace(memories):
    store = await memories.guarded()
    store.put(("ann@example",), "diagnosis", note("a"))
    assert b"diagnosis" in bytes_of(memories.heads)

    store.delete(("ann@example",), "diagnosis")
    assert not re.search(b"diagnosis|ann@example", bytes_of(memories.heads))


async def test_a_backup_that_holds_the_log_delays_that_and_is_named(threads, caplog):
    saver = await threads.guarded()
    saver.put(thread(), *checkpoint_of())
    with closing(sqlite3.connect(threads.heads)) as backup:
        backup.execute("BEGIN").execute("SELECT * FROM memsuite_guard_v1").fetchall()
        saver.delete_thread("ann")

    assert saver.get_tuple(thread()) is None and "erased names stay in its log" in caplog.text
