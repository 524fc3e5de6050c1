"""The seals, worked out from docs/guard-design.md alone. Heads in this format must keep opening."""

import hashlib
import hmac
import json

from tests.guard.deployments import KEY, sql
from tests.guard.kinds import on
from tests.guard.sessions import said
from tests.guard.threads import thread

CHECKPOINT = {
    "v": 4,
    "id": "2",
    "channel_values": {"notes": [1], "topic": "é"},
    "channel_versions": {"notes": "7", "topic": "7"},
}


def sha256(data):
    return hashlib.sha256(data).digest()


def entry(kind, parts, content, scope="ann"):
    scope = f'["{kind}", "", "{scope}"]'.encode()
    name = b"".join(part.encode() + b"\0" for part in parts)
    text = json.dumps(content, sort_keys=True, separators=(",", ":")).encode("ascii")
    key_id = hmac.digest(KEY, b"memsuite-guard 1 key id", "sha256")[:4]
    message = b"memsuite-guard 1 seal" + sha256(scope) + sha256(text) + name
    return scope, name, b"\1" + key_id + hmac.digest(KEY, message, "sha256"), 0


def entries(deployment):
    return {(scope.encode(), *rest) for scope, *rest in deployment.seals()}


def serialised(data):
    return ["msgpack", sha256(data).hex()]


WRITE = entry("thread", ["c", "sub", "2", "task", "0"], ["notes", serialised(b"\x91\x02")])


async def write_both(threads):
    saver = await threads.guarded()
    parent = thread(checkpoint_ns="sub", checkpoint_id="1")
    config = saver.put(parent, CHECKPOINT, {"step": 1}, CHECKPOINT["channel_versions"])
    saver.put_writes(config, [("notes", [2])], "task")


async def test_a_checkpoint_in_sqlite_and_a_pending_write(threads):
    await write_both(threads)
    ((stored,),) = threads.sql("SELECT checkpoint FROM checkpoints")

    content = [serialised(stored), {"step": 1}, "1"]
    assert entries(threads) == {entry("thread", ["c", "sub", "2"], content), WRITE}


@on("threads", "postgres")
async def test_a_checkpoint_in_postgres_and_its_blob(threads):
    await write_both(threads)

    body = {"frame": CHECKPOINT | {"channel_values": {"topic": "é"}}, "blobs": ["notes"]}
    assert entries(threads) == {
        entry("thread", ["c", "sub", "2"], [body, {"step": 1}, "1"]),
        entry("thread", ["v", "sub", "notes", "7"], serialised(b"\x91\x01")),
        WRITE,
    }


async def test_a_sessions_items(sessions):
    items = said("é", "b")
    await sessions.guarded().add_items(items)

    assert entries(sessions) == {
        entry("session", ["i", "0000000000000000"], items[0]),
        entry("session", ["i", "0000000000000001"], items[1]),
    }


async def test_a_long_term_item(memories):
    store = await memories.guarded()
    store.put(("memories", "ann"), "pay", {"to": "é"}, ttl=2)
    item = store.get(("memories", "ann"), "pay")
    ((note,),) = sql(memories.heads, "SELECT note FROM memsuite_guard_v1")
    deadline, stamp, *rest = note.split(" ")

    content = [{"to": "é"}, int(stamp)]
    assert entries(memories) == {entry("namespace", ["k", "pay"], content, "memories.ann")}
    assert rest == ["2.0", item.created_at.isoformat(), item.updated_at.isoformat()]
    assert len(deadline) == 15 and round(int(deadline) / 60e3 - int(stamp) / 60e9) == 2
