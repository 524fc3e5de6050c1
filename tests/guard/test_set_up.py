"""Set-ups that would raise false alarms, or none, are refused at the start."""

import pickle
from typing import ClassVar

import pytest
from agents import SQLiteSession
from agents.extensions.memory.encrypt_session import EncryptedSession
from agents.extensions.memory.redis_session import RedisSession
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres import ShallowPostgresSaver
from langgraph.store.memory import InMemoryStore
from memsuite_guard import Guard, SqliteHeads, Tampered
from memsuite_guard.langgraph import GuardedSaver, GuardedStore
from memsuite_guard.openai_agents import GuardedSession
from redis.asyncio import Redis

from tests.guard.deployments import KEY, sql
from tests.guard.kinds import on
from tests.guard.threads import checkpoint_of, thread


@pytest.mark.parametrize("keys", [[], KEY, [b"hunter2"], [KEY, "hunter2" * 9], [None]])
async def test_keys_must_be_a_list_of_long_byte_strings(threads, keys):
    with pytest.raises(ValueError, match="keys") as caught:
        Guard(keys, threads.guard().heads)
    assert "hunter2" not in str(caught.value) and KEY.decode() not in str(caught.value)


def test_the_heads_need_a_lasting_file_of_their_own(tmp_path):
    (tmp_path / "text").write_text("no database " * 20)
    with pytest.raises(ValueError, match="outlive the process"):
        SqliteHeads(":memory:")
    with pytest.raises(ValueError, match="text cannot be opened"):
        SqliteHeads(tmp_path / "text")
    with pytest.raises(TypeError, match="SqliteHeads"):
        Guard([KEY], "heads.db")


async def test_heads_still_open_after_their_upkeep(threads):
    (await threads.guarded()).put(thread(), *checkpoint_of())
    sql(threads.heads, "ANALYZE; VACUUM")

    assert (await threads.guarded()).verify() == (["ann"], [])


class Expiring(InMemorySaver):
    ttl = 60


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_a_saver_that_forgets_is_refused(threads):
    guard = threads.guard()
    for saver, reason in [
        (ShallowPostgresSaver(None), "only the latest"),
        (Expiring(), "expire"),
        (await threads.guarded(), "guarded already"),
    ]:
        with pytest.raises(ValueError, match=reason):
            GuardedSaver(saver, guard)


async def test_so_is_a_session_that_forgets_or_rewrites(sessions):
    class ByTenant(SQLiteSession):
        async def get_items(self, limit=None, *, wrapper=None): ...

    class Compacting(SQLiteSession):
        async def run_compaction(self, args=None): ...

    for session, reason in [
        (Compacting("ann"), "compacts its items by itself"),
        (RedisSession("ann", redis_client=Redis(unix_socket_path="unused"), ttl=60), "has a ttl"),
        (EncryptedSession("ann", sessions.bare(), "e" * 32), "Put the guard inside"),
        (ByTenant("ann"), "the run's context"),
        (sessions.guarded(), "guarded already"),
    ]:
        with pytest.raises(ValueError, match=reason):
            GuardedSession(session, sessions.guard())


async def test_and_a_long_term_store_whose_expiry_the_guard_does_not_know(memories):
    class Forgetful(InMemoryStore):
        ttl_config: ClassVar = {"default_ttl": 5}

    for store, reason in [(Forgetful(), "expire"), (await memories.guarded(), "guarded already")]:
        with pytest.raises(ValueError, match=reason):
            GuardedStore(store, memories.guard())
    with pytest.raises(TypeError, match="this is an instance of InMemorySaver"):
        GuardedStore(InMemorySaver(), memories.guard())


async def test_a_saver_may_be_wrapped_again(threads):
    first = await threads.guarded()
    first.put(thread(), *checkpoint_of(notes=["a"]))

    second = GuardedSaver(first.saver, threads.guard())
    assert second.get(thread())["channel_values"] == {"notes": ["a"]}


@on("threads", "sqlite async")
async def test_an_async_saver_is_sent_to_the_command_for_adopting(threads):
    with pytest.raises(TypeError, match="use the command memsuite-guard"):
        (await threads.guarded()).adopt()


def test_an_alarm_stays_one_short_line_and_crosses_processes():
    alarm = pickle.loads(pickle.dumps(Tampered("a\n\x1b[2J" + "x" * 9000, "changed")))

    assert str(alarm).isprintable() and len(str(alarm)) < 300
    assert (alarm.thread[:2], alarm.check) == ("a\n", "changed")
