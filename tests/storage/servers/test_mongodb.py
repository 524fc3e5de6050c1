"""What MongoDB's server and driver do beyond what all kinds must."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from bson import ObjectId

from memsuite_core.storage.backends.interface import StorageAccess, new_backend
from memsuite_core.storage.backends.mongodb import server as mongodb
from memsuite_core.storage.backends.mongodb.backend import MongoBackend
from memsuite_core.storage.contents import LayoutError, StorageError, StorageMissing, with_value
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import UsageError
from tests.init.running import written
from tests.storage.servers.running import mongo_client, running
from tests.support.command import memsuite

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    with running("mongodb") as server:
        yield server


@pytest.fixture
def database(server):
    server.clear()
    with mongo_client(server.url) as client:
        client.store.create_collection("notes", validator={"body": {"$type": "string"}})
        client.store.notes.create_index("n", unique=True)
        client.store.notes.insert_many({"n": n, "body": "text"} for n in range(3))
        client.store.create_collection("recent", viewOn="notes", pipeline=[{"$limit": 1}])
        yield client.store


def driver_of(server, table="notes"):
    layout = Layout(kind="mongodb", table=table, content="body")
    return new_backend(layout, StorageAccess(None, server.url))


def definitions(database):
    listed = {each["name"]: each["options"] for each in database.list_collections()}
    listed.pop("system.views")
    return listed, database.notes.index_information()


def test_a_copy_holds_each_definition(server, database):
    database.create_collection("log", capped=True, size=4096).insert_one({"n": 1})
    database.create_collection("clustered", clusteredIndex={"key": {"_id": 1}, "unique": True})
    database.notes.create_index([("body", "text")])
    before, copy = definitions(database), server.copy()

    for change in (server.clear, database.notes.drop_indexes, lambda: database.log.delete_many({})):
        change()
        server.restore(copy)
        assert definitions(database) == before
        assert [database[name].count_documents({}) for name in ("notes", "log")] == [3, 1]


def test_a_store_may_use_transactions_and_leave_one_open(server, database):
    copy, session = server.copy(), database.client.start_session()
    session.start_transaction()
    database.notes.delete_one({"n": 0}, session=session)
    assert database.client.admin.command("serverStatus")["transactions"]["currentOpen"] == 1

    server.restore(copy)

    assert database.client.admin.command("serverStatus")["transactions"]["currentOpen"] == 0
    assert database.notes.count_documents({}) == 3


def test_a_validator_and_a_unique_index_give_way(server, database):
    backend = driver_of(server)
    loaded = backend.load().entries

    backend.save(loaded, [with_value(loaded[0], "body", None), *loaded[1:]])
    assert "n_1" in database.notes.index_information()
    loaded = backend.load().entries
    backend.save(loaded, [with_value(loaded[0], "n", 1), *loaded[1:]])

    held = [(note["n"], note["body"]) for note in database.notes.find()]
    assert held == [(1, None), (1, "text"), (2, "text")]


def test_a_second_use_of_an_id_is_named_and_changes_nothing(server, database):
    backend, before = driver_of(server), list(database.notes.find())
    loaded = backend.load().entries

    with pytest.raises(StorageError, match=r"would not take the edit: .*duplicate key.*_id"):
        backend.save(loaded, [loaded[0], with_value(loaded[0], "n", 7), *loaded[1:]])

    assert list(database.notes.find()) == before


def test_a_moved_value_keeps_its_type_where_the_field_has_several(server, database):
    ids = [ObjectId(), "ab" * 12]
    database.mixed.insert_many({"_id": each, "body": str(n)} for n, each in enumerate(ids))
    backend = driver_of(server, "mixed")
    one, other = loaded = backend.load().entries

    swapped = [(other, one), (one, other)]
    backend.save(loaded, [with_value(body, "_id", slot.fields["_id"]) for body, slot in swapped])

    assert [(each["_id"], each["body"]) for each in database.mixed.find()] == [
        (ids[0], "1"),
        (ids[1], "0"),
    ]


def test_a_collection_or_a_database_may_be_named_after_its_context(server, database):
    for name in ("alpha", "bravo"):
        database[f"log_{name}"].insert_one({})
        database.client[f"user_{name}"].log.insert_one({})

    for table in ("log_{context}", "user_{context}.log"):
        assert [record.owner for record in driver_of(server, table).load().entries] == [
            "alpha",
            "bravo",
        ]


def test_a_wrong_collection_is_met_with_the_right_one(server, database):
    database.client["an_application"].diary.insert_one({})

    for wrong, nearest in {"notse": "notes", "diary": "an_application.diary"}.items():
        with pytest.raises(StorageMissing, match=f"Did you mean '{nearest}'"):
            driver_of(server, wrong).load()
    with pytest.raises(LayoutError, match="'recent' is a view of 'notes'"):
        driver_of(server, "recent").load()


def test_the_inventory_reaches_every_database(server, database):
    database["a.b"].insert_one({"n": 1})
    database.client.other.create_collection("empty")
    backend = MongoBackend(Layout.model_construct(kind="mongodb"), StorageAccess(None, server.url))
    contents = backend.load()

    backend.save(
        contents.entries, [*contents.entries, replace(contents.entries[0], name="other.c")]
    )

    assert [entry.name for entry in contents.entries] == ["store.a.b", "notes", "notes", "notes"]
    assert [entry.name for entry in contents.unread] == ["other.empty"]
    assert list(database.client.other.c.find()) == list(database["a.b"].find())


def test_a_failed_start_quotes_the_cause_and_not_the_shutdown(monkeypatch):
    unknown = "--wiredTigerEngineConfigString=no_such_setting=1"
    options = [each for each in mongodb._OPTIONS if "EngineConfig" not in each]
    monkeypatch.setattr(mongodb, "_OPTIONS", [*options, unknown])

    with pytest.raises(UsageError, match="Invalid argument") as raised, running("mongodb"):
        pass

    assert "did not start" in str(raised.value) and '"s":"I"' not in str(raised.value)


def test_init_finds_the_layout_of_a_store_with_no_defence(tmp_path):
    shutil.copy(Path(__file__).with_name("stores.py"), tmp_path)

    run = memsuite("init", "--adapter=stores.py:OnMongo", "--server=mongodb", cwd=tmp_path)

    assert run.status == 0 and "accepted" in run.stdout, run.stdout + run.stderr
    place = {"kind": "mongodb", "table": "notes"}
    assert written(tmp_path)["storage"] == place | {
        "context": "owner",
        "order": "made",
        "content": "body",
    }
