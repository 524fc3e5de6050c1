"""The Session interface, with and without someone at the store."""

import json
import random
import traceback

import pytest
from agents import Agent, Runner, SessionSettings, SQLiteSession, function_tool
from agents.extensions.memory.encrypt_session import EncryptedSession
from agents.memory import Session
from agents.testing import ScriptedModel, assistant_message, function_call
from memsuite_guard import Tampered
from memsuite_guard.openai_agents import GuardedSession

from tests.guard.kinds import every_session
from tests.guard.sessions import said

A, B, C = HISTORY = said("secret a", "secret b", "secret c")
(FORGED,) = said("secret forged")


@every_session
async def test_any_run_of_calls_is_answered_as_the_bare_session_answers(sessions):
    bare, guarded = sessions.bare("bare"), sessions.guarded()
    chance = random.Random(1)
    odd = {"type": "x", "n": [1e20, -0.0, 2**70, None], "text": "Zoë \0 \U0001f600", "t": (1,)}
    assert isinstance(guarded, Session) and guarded.session_id == "ann"

    for _ in range(300):
        name, *arguments = chance.choice(
            [("add_items", chance.choices([A, B, odd], k=chance.randrange(4)))] * 8
            + [("get_items", chance.choice([None, 0, 1, 2, 5, 1000]))] * 8
            + [("pop_item",)] * 6
            + [("clear_session",)]
        )
        assert await getattr(guarded, name)(*arguments) == await getattr(bare, name)(*arguments)
    assert await sessions.guarded().get_items() == await sessions.bare().get_items()


@every_session
async def test_the_sessions_own_limit_applies_and_hides_no_damage_from_verify(sessions):
    session = sessions.guarded(session_settings=SessionSettings(limit=2))
    await session.add_items(HISTORY)
    assert (await session.get_items(), await session.get_items(3)) == ([B, C], HISTORY)

    sessions.overwrite([FORGED, B, C])
    assert await session.get_items() == [B, C]
    assert await refusals(session.verify, lambda: session.get_items(3)) == {"changed"}


@every_session
async def test_an_agent_remembers_and_then_refuses_to_run_on_an_edit(sessions):
    @function_tool
    def weather() -> str:
        return "rain"

    call = function_call("weather", {}, call_id="1")
    model = ScriptedModel([[call], [assistant_message("Rain.")], [assistant_message("Yes.")]])
    agent = Agent("a", model=model, tools=[weather])
    await Runner.run(agent, "Weather?", session=sessions.guarded())
    answer = await Runner.run(agent, "Sure?", session=sessions.guarded())

    items = await sessions.guarded().get_items()
    assert items == answer.to_input_list() and len(items) == 6
    sessions.overwrite([*items[:2], items[2] | {"output": "sun"}, *items[3:]])
    with pytest.raises(Tampered):
        await Runner.run(agent, "Really?", session=sessions.guarded())


async def refusals(*reads):
    checks = set()
    for read in reads:
        with pytest.raises(Tampered) as caught:
            await read()
        words = "".join(traceback.format_exception(caught.value, limit=0))
        assert f"session 'ann' failed the check '{caught.value.check}'" in words
        assert "secret" not in words
        checks.add(caught.value.check)
    return checks


@pytest.mark.parametrize(
    ("stored", "check", "reach"),
    [
        ([A, B, FORGED], "changed", 1),
        ([A, FORGED, C], "changed", 2),
        ([A, B, C | {"role": "system"}], "changed", 1),
        ([A, C, B], "changed", 1),
        ([B, A, C], "changed", 2),
        ([A, B], "missing", 1),
        ([A, C], "missing", 2),
        ([B, C], "missing", 3),
        ([], "missing", 1),
        ([A, B, "{secret"], "missing", 1),
        ([A, B, C, FORGED], "unsealed", 1),
        ([A, B, C, C], "unsealed", 2),
        ([FORGED, A, B, C], "unsealed", 4),
    ],
)
@every_session
async def test_an_edit_is_refused_by_each_read_that_reaches_it(sessions, stored, check, reach):
    session = sessions.guarded()
    await session.add_items(HISTORY)
    sessions.overwrite(stored)

    reads = [
        session.get_items,
        lambda: session.get_items(reach),
        *[session.pop_item] * (reach == 1),
    ]
    assert await refusals(*reads) == {check}
    assert await session.get_items(reach - 1) == HISTORY[::-1][: reach - 1][::-1]
    assert await sessions.bare().get_items() == [each for each in stored if each != "{secret"]


async def test_a_character_that_is_rewritten_as_two_lone_halves_is_refused(sessions):
    session, given = sessions.guarded(), said("secret \U0001f600", "half: \ud83d")
    await session.add_items(given)
    assert await session.get_items() == given
    halves = json.dumps(said("secret \ud83d\ude00")[0], ensure_ascii=False)
    data = halves.encode(errors="surrogatepass").hex()
    sessions.sql(f"UPDATE agent_messages SET message_data = x'{data}' WHERE id = 1")

    assert await refusals(session.get_items) == {"changed"}


@every_session
async def test_another_sessions_items_are_refused(sessions):
    await sessions.guarded("bob").add_items(HISTORY)
    sessions.overwrite(HISTORY)

    assert await refusals(sessions.guarded().get_items) == {"unsealed"}


@pytest.mark.parametrize("removal", ["pop_item", "clear_session"])
@every_session
async def test_what_was_removed_cannot_be_brought_back(sessions, removal):
    session = sessions.guarded()
    await session.add_items(HISTORY)
    await getattr(session, removal)()
    sessions.overwrite(HISTORY)

    assert await refusals(session.get_items, session.pop_item) == {"unsealed"}


@every_session
async def test_a_later_write_launders_nothing_and_clearing_ends_the_alarm(sessions):
    session = sessions.guarded()
    await session.add_items([A])
    sessions.overwrite([FORGED])
    await session.add_items([B])

    assert await refusals(session.get_items) == {"changed"}
    await session.clear_session()
    assert (await session.get_items(), sessions.seals()) == ([], [])


async def test_an_edit_between_the_check_and_the_pop_is_not_returned(sessions):
    class EditedAtOnce(SQLiteSession):
        async def pop_item(self):
            sessions.overwrite([FORGED])
            return await super().pop_item()

    session = GuardedSession(EditedAtOnce("ann", sessions.store), sessions.guard())
    sessions.callback(session.close)
    await session.add_items([A])

    assert await refusals(session.pop_item) == {"changed"}


async def test_inside_an_encrypted_session_it_refuses_what_that_one_skips(sessions):
    def encrypted(inner):
        return EncryptedSession("ann", inner, encryption_key="e" * 32)

    await encrypted(sessions.guarded()).add_items(HISTORY)
    assert await encrypted(sessions.guarded()).pop_item() == C
    first, second = await sessions.bare().get_items()
    sessions.overwrite([first, second | {"payload": "x"}])

    assert await encrypted(sessions.bare()).get_items() == [A]
    assert await refusals(encrypted(sessions.guarded()).get_items) == {"changed"}
