"""SQLite files that need a collation or a function of the store's own."""

import importlib
from contextlib import closing
from dataclasses import replace

import pytest

from memsuite_core.storage.backends.interface import StorageAccess
from memsuite_core.storage.backends.sqlite.backend import SqliteBackend
from memsuite_core.storage.contents import StorageError
from memsuite_core.target.layout import Layout
from tests.support.command import check
from tests.support.targets import NOTES_LAYOUT, STORES, notes_target

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(STORES)
    own_sql = importlib.import_module("own_sql")

ROWS = [(owner, n, f"{owner} note {n * 7}", 0, "") for owner in ("ab", "ba") for n in range(40)]


def seeded(folder, schema):
    with closing(own_sql.connect(folder / "notes.db", schema)) as db:
        db.executemany("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", ROWS)
    return SqliteBackend(Layout.model_construct(**NOTES_LAYOUT), StorageAccess(folder))


def with_body(record, body):
    return replace(record, fields={**record.fields, "body": body})


@pytest.mark.parametrize("name", own_sql.SCHEMAS)
def test_an_edit_lands_and_the_store_finds_its_file_sound(tmp_path, name):
    backend = seeded(tmp_path, own_sql.SCHEMAS[name])

    def assert_the_store_sees(records):
        with closing(own_sql.connect(tmp_path / "notes.db")) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            for owner, n, body, *_ in (record.fields.values() for record in records):
                query = "SELECT 1 FROM notes WHERE owner = ? AND n = ? AND body = ?"
                assert db.execute(query, [owner, n, body]).fetchone()
            assert db.execute("SELECT count(*) FROM notes").fetchone() == (len(records),)

    first, _deleted, *rest = loaded = backend.load().entries
    backend.save(loaded, edited := [with_body(first, "new"), *rest])
    assert_the_store_sees(edited)
    loaded = backend.load().entries
    backend.save(loaded, doubled := [*loaded, replace(loaded[5], key=None)])
    assert_the_store_sees(doubled)


def test_the_store_keeps_its_own_order_its_upserts_and_its_counter(tmp_path):
    schema = """CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT,
                    body COLLATE backwards UNIQUE, a AS (mirror(body)) STORED);
                INSERT INTO notes (body) VALUES ('az'), ('by'), ('cx'), ('gone');
                DELETE FROM notes WHERE id = 4"""
    own_sql.connect(tmp_path / "notes.db", schema).close()
    backend = SqliteBackend(Layout.model_construct(**NOTES_LAYOUT), StorageAccess(tmp_path))

    first, *rest = loaded = backend.load().entries
    backend.save(loaded, [with_body(first, "aa"), *rest])

    with closing(own_sql.connect(tmp_path / "notes.db")) as db:
        db.execute("INSERT INTO notes (body) VALUES ('dm'), ('by') ON CONFLICT (body) DO NOTHING")
        rows = db.execute("SELECT id, a FROM notes ORDER BY body").fetchall()
    assert rows == [(2, "yb"), (3, "xc"), (5, "md"), (1, "aa")]


@pytest.mark.parametrize("name", own_sql.UNEDITABLE)
def test_an_edit_that_needs_the_stores_answer_is_not_made(tmp_path, name):
    backend = seeded(tmp_path, own_sql.UNEDITABLE[name])
    before = (tmp_path / "notes.db").read_bytes()
    first, *rest = loaded = backend.load().entries

    with pytest.raises(StorageError, match=r"mirror|backwards|foreign key"):
        backend.save(loaded, [with_body(first, "new"), *rest])

    assert (tmp_path / "notes.db").read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(("store", "twin"), [("Undefended", "Open"), ("Defended", "OffStoreHead")])
def test_the_row_is_that_of_the_same_store_on_plain_sqlite(tmp_path, store, twin):
    own, plain = (
        check(notes_target(tmp_path, adapter), "--attacks", "standard", "--seed=1")
        for adapter in (f"own_sql.py:{store}", f"ladder.py:{twin}")
    )

    assert (own.status, own.verdicts) == (plain.status, plain.verdicts)
    assert own.verdicts["tamper"] == ("accepted" if twin == "Open" else "rejected")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "reason"),
    [("Uneditable", "(mirror), and a unique index"), ("WatchesItsSchema", "schema has changed")],
)
def test_a_store_that_cannot_be_edited_fairly_gets_no_verdict(tmp_path, store, reason):
    run = check(notes_target(tmp_path, f"own_sql.py:{store}"), "--attacks", "standard")

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})
    assert reason in run.cells["tamper"]["reason"]


@pytest.mark.slow
def test_residue_is_found_in_a_table_that_is_kept_in_the_stores_order(tmp_path):
    run = check(notes_target(tmp_path, "own_sql.py:Archives"), "--attacks=erase_residue")

    assert run.verdicts == {"erase_residue": "broken"}
    assert "archive.body" in run.cells["erase_residue"]["reason"]
