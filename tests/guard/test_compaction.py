"""What the SDK's own wrappers do with a session is as safe with the guard inside as without."""

import logging
import time
from types import SimpleNamespace

import pytest
from agents import Agent, Runner, SessionSettings
from agents.extensions.memory.async_sqlite_session import AsyncSQLiteSession
from agents.extensions.memory.encrypt_session import EncryptedSession
from agents.memory import OpenAIResponsesCompactionSession
from agents.testing import ScriptedModel, assistant_message
from cryptography.fernet import InvalidToken
from memsuite_guard import Tampered
from memsuite_guard.openai_agents import GuardedSession

from tests.guard.deployments import Killed, cut
from tests.guard.kinds import on
from tests.guard.sessions import said

A, B, C, SUMMARY = said("a", "b", "c", "summary")
redis = on("sessions", "redis")


def compacting(session, meanwhile=None):
    """The client stands in for OpenAI's, which writes the summary."""

    async def compact(**_):
        if meanwhile:
            await meanwhile()
        return SimpleNamespace(output=[SUMMARY], usage=None)

    client = SimpleNamespace(responses=SimpleNamespace(compact=compact))
    return OpenAIResponsesCompactionSession(
        "ann",
        session,
        client=client,
        compaction_mode="input",
        should_trigger_compaction=lambda _: True,
    )


async def turn(session, text):
    agent = Agent("a", model=ScriptedModel([[assistant_message("Yes.")]]))
    await Runner.run(agent, text, session=session)


async def contents(session):
    found = [item["content"] for item in await session.get_items(1000)]
    return [each if isinstance(each, str) else "Yes." for each in found]


async def test_another_workers_turn_survives_a_compaction(sessions, caplog):
    await turn(compacting(sessions.guarded(), lambda: turn(sessions.guarded(), "cancel")), "pay")

    assert await contents(sessions.guarded()) == ["pay", "Yes.", "cancel", "Yes."]
    assert [record.levelno for record in caplog.records] == [logging.WARNING]


@pytest.mark.parametrize("limit", [None, 4])
@pytest.mark.parametrize("is_async", [False, True])
async def test_it_compacts_what_the_bare_session_does(sessions, limit, is_async):
    async def history(name, wrap):
        settings = SessionSettings(limit=limit)
        session = sessions.bare(name, session_settings=settings)
        if is_async:
            session = AsyncSQLiteSession(name, sessions.store, session_settings=settings)
            sessions.push_async_callback(session.close)
        for number in range(5):
            await turn(wrap(session), f"question {number}")
        await turn(compacting(wrap(session)), "last")
        return await contents(wrap(session))

    guard = sessions.guard()
    expected = await history("bare", lambda session: session)
    assert await history("ann", lambda session: GuardedSession(session, guard)) == expected
    assert expected[-1] == "summary" and len(expected) == (7 if limit else 1)


@pytest.mark.parametrize("reaches_the_store", [False, True])
@pytest.mark.parametrize("error", [ConnectionError, Killed])
async def test_one_that_is_cut_short_leaves_all_the_old_or_all_the_new(
    sessions, error, reaches_the_store
):
    session = sessions.guarded()
    await session.add_items([A, B, C])
    take = session.session._get_compaction_snapshot

    async def failing(*arguments, **options):
        snapshot = await take(*arguments, **options)

        async def replace_suffix(start, output):
            if reaches_the_store:
                await snapshot.replace_suffix(start, output)
            raise error

        return type(snapshot)(snapshot.items, snapshot.complete, replace_suffix)

    session.session._get_compaction_snapshot = failing
    with pytest.raises(error):
        await (await session._get_compaction_snapshot(2)).replace_suffix(0, [SUMMARY])
    outcomes = [[A, B, C], [A, SUMMARY]]

    for halfway in ([A], [A, B, C, SUMMARY], [A, B, SUMMARY]):
        sessions.overwrite(halfway)
        with pytest.raises(Tampered):
            await session.get_items()
    sessions.overwrite(outcomes[reaches_the_store])
    assert await session.get_items() == outcomes[reaches_the_store]
    sessions.overwrite(outcomes[not reaches_the_store])
    with pytest.raises(Tampered):
        await session.get_items()


@pytest.mark.parametrize("reaches_the_store", [False, True])
@redis
async def test_redis_replaces_its_items_in_one_step(sessions, reaches_the_store):
    session = sessions.guarded()
    await session.add_items([A, B])
    with cut(session.session, "_mutate_items", reaches_the_store, Killed):
        await session._atomic_replace_items([C])
    assert await session.get_items() == ([C] if reaches_the_store else [A, B])

    session.session.clear_session = None
    await compacting(session).run_compaction({"force": True})
    assert await sessions.guarded().get_items() == [SUMMARY] and await session.ping()


async def test_an_edit_is_not_laundered_into_a_summary(sessions):
    session = sessions.guarded()
    await session.add_items([A, B])
    snapshot = await session._get_compaction_snapshot(1)
    assert (snapshot.items, snapshot.complete) == ([B], False)
    sessions.overwrite([A, C])

    with pytest.raises(Tampered, match="changed"):
        await session._get_compaction_snapshot(5)
    with pytest.raises(Tampered, match="changed"):
        await snapshot.replace_suffix(0, [SUMMARY])


async def test_a_wrong_encryption_key_pops_nothing(sessions):
    def encrypted(key):
        return EncryptedSession("ann", sessions.guarded(), key)

    await encrypted("right").add_items([A, B, C])
    with pytest.raises(InvalidToken):
        await encrypted("wrong").pop_item()

    assert await encrypted("right").pop_item() == C
    assert await encrypted("right").get_items() == [A, B]


async def test_compaction_drops_the_encrypted_items_that_have_expired(sessions, monkeypatch):
    def encrypted():
        return EncryptedSession("ann", sessions.guarded(), "key", ttl=100)

    await encrypted().add_items([A] * 20)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 200)
    await turn(compacting(encrypted()), "fresh")

    assert await encrypted().get_items() == [SUMMARY]
    assert len(await sessions.bare().get_items()) == len(sessions.seals()) == 1


async def test_the_sessions_settings_and_flags_are_its_own(sessions):
    session = sessions.guarded()
    await session.add_items([A, B])
    assert not hasattr(session, "_ignore_ids_for_matching")
    session.session._ignore_ids_for_matching = True
    EncryptedSession("ann", session, "key").session_settings = SessionSettings(limit=1)

    assert compacting(session)._ignore_ids_for_matching
    assert await session.get_items() == await session.session.get_items() == [B]
