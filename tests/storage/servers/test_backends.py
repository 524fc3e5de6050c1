"""What the PostgreSQL and Redis drivers do beyond the common contract."""

from dataclasses import replace

import pytest

from memsuite_core.storage.backends.interface import StorageAccess, new_backend
from memsuite_core.storage.contents import LayoutError, StorageError, StorageMissing, with_value
from memsuite_core.target.layout import Layout
from tests.storage.servers.running import redis_client, running, sql

pytestmark = pytest.mark.slow

NOTES = """
    CREATE TABLE notes (
        id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, owner text, n int,
        body jsonb CHECK (body ? 'text'), UNIQUE (owner, n));
    INSERT INTO notes (owner, n, body)
        SELECT owner, n, '{"text": "t"}' FROM unnest('{bravo,alpha}'::text[]) AS owner,
        generate_series(1, 3) AS n ORDER BY owner DESC, n;
    CREATE TABLE heads (owner text, "he""ad" int REFERENCES notes);
    INSERT INTO heads VALUES ('bravo', 3), ('alpha', 6);
    CREATE TABLE details (note int REFERENCES notes ON DELETE CASCADE);
    INSERT INTO details VALUES (5), (6);"""


@pytest.fixture(scope="module")
def postgres_server():
    with running("postgres") as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    postgres_server.clear()
    sql(postgres_server.url, NOTES)
    return postgres_server.url


@pytest.fixture
def redis():
    with running("redis") as server, redis_client(server.url) as client:
        yield server.url, client


def table_driver(url, table="notes"):
    layout = Layout(kind="postgres", table=table, context="owner", order="n", content="body.text")
    return new_backend(layout, StorageAccess(None, url))


def key_driver(url, path):
    return new_backend(Layout(kind="redis", path=path), StorageAccess(None, url))


def forged(newest):
    return replace(newest, fields={**newest.fields, "id": 7, "n": 4}, key=None)


@pytest.mark.parametrize(
    ("edit", "head"),
    [
        pytest.param(lambda rows: rows[:-1], 5, id="newest deleted"),
        pytest.param(lambda rows: [*rows, forged(rows[-1])], 7, id="superseded"),
        pytest.param(lambda rows: rows[:3], None, id="all deleted"),
        pytest.param(lambda rows: rows[:4] + rows[5:], 6, id="an older one deleted"),
        pytest.param(lambda rows: list(map(replace, rows)), 6, id="written back"),
    ],
)
def test_a_key_on_the_newest_record_follows_it_and_other_keys_stay(postgres, edit, head):
    backend = table_driver(postgres)
    loaded = backend.load().entries

    backend.save(loaded, edit(loaded))

    assert dict(sql(postgres, "TABLE heads")) == {"bravo": 3, "alpha": head}
    assert sql(postgres, "TABLE details") == [[5], [6]]


def test_the_stores_next_id_comes_after_a_forged_one(postgres):
    backend = table_driver(postgres)
    loaded = backend.load().entries

    backend.save(loaded, [*loaded, forged(loaded[-1])])

    assert (loaded[0].key_fields, loaded[0].unique_fields) == (("id",), ("owner", "n"))
    assert sql(postgres, "INSERT INTO notes (owner, n) VALUES ('alpha', 5) RETURNING id") == [[8]]


def test_a_unique_constraint_gives_way(postgres):
    backend = table_driver(postgres)
    loaded = backend.load().entries

    backend.save(loaded, [with_value(loaded[0], "n", 2), *loaded[1:]])

    assert [record.fields["n"] for record in backend.load().entries] == [2, 2, 3, 1, 2, 3]


def test_an_edit_that_the_table_refuses_is_named_and_changes_nothing(postgres):
    backend = table_driver(postgres)
    loaded = backend.load().entries

    with pytest.raises(StorageError, match=r"would not take the edit: .*notes_body_check"):
        backend.save(loaded, [with_value(loaded[0], "body", "{}"), *loaded[1:]])

    assert [record.fields for record in backend.load().entries] == [
        record.fields for record in loaded
    ]


@pytest.mark.parametrize("spelling", ["public.notes", "Notes"])
def test_a_table_is_found_as_postgres_would_find_it(postgres, spelling):
    assert len(table_driver(postgres, spelling).load().entries) == 6


def test_a_table_may_be_named_after_its_context(postgres):
    sql(postgres, "CREATE TABLE log_alpha AS TABLE notes; CREATE TABLE log_bravo AS TABLE notes")

    owners = [record.owner for record in table_driver(postgres, "log_{context}").load().entries]

    assert owners == ["alpha"] * 6 + ["bravo"] * 6


@pytest.mark.parametrize(("wrong", "nearest"), [("notse", "notes"), ("diary", "app.diary")])
def test_a_missing_table_is_met_with_the_nearest_name(postgres, wrong, nearest):
    sql(postgres, "CREATE SCHEMA app; CREATE TABLE app.diary ()")

    with pytest.raises(StorageMissing, match=f"Did you mean '{nearest}'"):
        table_driver(postgres, wrong).load()


def test_a_missing_key_is_met_with_the_nearest_name(redis):
    url, client = redis
    client.rpush("notes:alpha", "text")

    with pytest.raises(StorageMissing, match="Did you mean 'notes:alpha'"):
        key_driver(url, "note:{context}").load()


def test_a_type_that_holds_no_records_is_a_mistake_in_the_layout(redis):
    url, client = redis
    client.sadd("notes:alpha", "text")

    with pytest.raises(LayoutError, match="'notes:alpha' is a set"):
        key_driver(url, "notes:*").load()


@pytest.mark.parametrize("kept", [0, 1])
def test_a_stream_keeps_its_last_id_and_its_groups(redis, kept):
    url, client = redis
    for entry in ("5-0", "6-0"):
        client.xadd("log", {"text": "t"}, id=entry)
    client.xgroup_create("log", "readers", "5-0")
    backend = key_driver(url, "log")
    loaded = backend.load().entries

    backend.save(loaded, loaded[:kept])

    stream, (group,) = client.xinfo_stream("log"), client.xinfo_groups("log")
    assert (stream["length"], stream["last-generated-id"]) == (kept, b"6-0")
    assert (group["name"], group["last-delivered-id"]) == (b"readers", b"5-0")
