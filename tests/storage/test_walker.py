"""What a walk reads of each file: everything for a search, and a bounded part otherwise."""

import os
import sqlite3
from contextlib import closing

from memsuite_core.storage import walker
from memsuite_core.util import limits


def test_a_search_reads_a_hard_link_that_an_edit_may_not_touch(tmp_path):
    (tmp_path / "notes").write_text("a text")
    os.link(tmp_path / "notes", tmp_path / "backup")

    (found,) = walker.read_file(tmp_path, "backup", in_full=True).entries

    assert found.fields == {"value": b"a text"}
    assert "is a hard link" in walker.read_file(tmp_path, "backup").problems[0]


def test_only_a_search_reads_past_the_limits_of_a_walk(tmp_path):
    (tmp_path / "large").write_bytes(bytes(limits.WALK_FILE_BYTES + 1))
    with closing(sqlite3.connect(tmp_path / "rows.db")) as database, database:
        database.execute("CREATE TABLE notes (n)")
        database.executemany("INSERT INTO notes VALUES (?)", zip(range(limits.WALK_ROWS + 5)))

    def counts(**how):
        return [len(walker.read_file(tmp_path, n, **how).entries) for n in ("large", "rows.db")]

    assert counts() == [0, limits.WALK_ROWS]
    assert counts(in_full=True) == [1, limits.WALK_ROWS + 5]


def test_a_log_goes_by_its_databases_name_and_a_link_is_no_file(tmp_path):
    for name in ("a.db", "a.db-wal", "travel-journal"):
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to(tmp_path / "a.db")

    names = walker.file_names(tmp_path)

    assert [walker.main_file(name, names) for name in names] == ["a.db", "a.db", "travel-journal"]
