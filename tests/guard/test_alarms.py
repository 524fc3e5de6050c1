"""No alarm is silent, and with `enforce=False` that is all that happens."""

import asyncio
import logging

import pytest
from agents import Agent, Runner
from agents.testing import ScriptedModel, assistant_message, function_call
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import GetOp, PutOp
from memsuite_guard import Guard, Tampered
from memsuite_guard.langgraph import GuardedSaver

from tests.guard import memories as long_term
from tests.guard.deployments import KEY, cut
from tests.guard.kinds import every_saver, every_session, every_store
from tests.guard.memories import note, texts
from tests.guard.sessions import said
from tests.guard.test_graphs import delta_channel, history
from tests.guard.test_tampered_threads import AT_THE_LATEST, edit, seed
from tests.guard.threads import Calls, checkpoint_of, notes_graph, thread

ANN = thread()
A, B, FORGED = said("a", "b", "forged")


def logged(caplog):
    return [(r.levelno, r.getMessage()) for r in caplog.records if r.name == "memsuite_guard"]


async def test_an_alarm_that_a_sub_agents_caller_swallows_is_still_logged(sessions, caplog):
    session = sessions.guarded()
    await session.add_items([A])
    sessions.overwrite([FORGED])
    helper = Agent("helper", model=ScriptedModel()).as_tool("helper", "Helps.", session=session)
    steps = [[function_call("helper", {"input": "hi"}, call_id="1")], [assistant_message("Done.")]]
    run = await Runner.run(Agent("boss", model=ScriptedModel(steps), tools=[helper]), "Go.")

    (alarm,) = sessions.alarms
    assert run.final_output == "Done." and alarm.check == "changed"
    assert logged(caplog) == [(logging.ERROR, str(alarm))]


@every_saver
async def test_each_call_reports_its_alarm_once(threads, caplog):
    saver, _ = await seed(threads)
    edit(threads, AT_THE_LATEST["its metadata"][1])
    raised = []
    for call in (
        lambda: saver.get_tuple(ANN),
        lambda: saver.list(None),
        lambda: saver.get_delta_channel_history(config=ANN, channels=["notes"]),
    ):
        with pytest.raises(Tampered) as caught:
            await call()
        raised.append(caught.value)
    raised += (await asyncio.to_thread(saver.target.verify)).refused

    assert threads.alarms == raised and len(raised) == len(logged(caplog)) == 4


@pytest.mark.parametrize("is_async", [False, True])
async def test_on_alarm_may_be_async_and_call_the_store_and_fail(threads, caplog, is_async):
    async def erase(alarm):
        await saver.target.adelete_thread(alarm.thread)
        raise OSError("the pager is down")

    inner = InMemorySaver()
    notes_graph(inner).invoke({"notes": ["planted"]}, ANN)
    heads = threads.guard(timeout=5).heads
    saver = Calls(GuardedSaver(inner, Guard([KEY], heads, on_alarm=erase)), is_async)

    with pytest.raises(Tampered):
        await saver.get_tuple(ANN)
    assert await saver.get_tuple(ANN) is None and "the pager is down" in caplog.text


@pytest.mark.parametrize("options", [{"enforce": ""}, {"enforce": None}, {"on_alarm": "ops@"}])
async def test_a_mistyped_setting_does_not_turn_the_guard_off(threads, options):
    with pytest.raises(TypeError, match=next(iter(options))):
        Guard([KEY], threads.guard().heads, **options)


@every_saver
async def test_without_enforce_a_graph_goes_on_as_on_the_bare_saver(threads):
    bare = await delta_channel(await threads.bare(), threads.calling)
    watched = await threads.guarded(enforce=False)
    graph = threads.calling(bare.target.builder.compile(watched))

    assert await history(graph) == await history(bare)
    assert (await graph.invoke({"notes": [18]}, ANN))["notes"] == list(range(20))
    assert await history(graph) == await history(bare)
    assert {alarm.check for alarm in threads.alarms} == {"unsealed"}
    assert (await asyncio.to_thread(watched.verify)).refused


async def test_also_on_a_saver_that_the_guard_does_not_know(threads):
    def calling(target):
        return Calls(target, is_async=False)

    builder = (await delta_channel(inner := InMemorySaver(), calling)).target.builder
    graph = builder.compile(GuardedSaver(inner, threads.guard(enforce=False)))

    for number in (18, 20):
        assert graph.invoke({"notes": [number]}, ANN)["notes"] == list(range(number + 2))
    assert len(list(graph.get_state_history(ANN))) == 33 and threads.alarms


async def test_and_a_write_that_meets_an_alarm_is_made_once(threads):
    saver = await threads.guarded(enforce=False)
    first = saver.put(ANN, *checkpoint_of())
    with cut(saver.saver, "put", False):
        saver.put(first, *checkpoint_of())
    threads.sql("UPDATE checkpoints SET metadata = '{\"a\": 1}'")

    assert saver.put(first, *checkpoint_of()) == saver.get_tuple(ANN).config
    assert len(list(saver.list(ANN))) == 2 and threads.alarms[0].check == "changed"


@every_session
async def test_a_session_too(sessions):
    session = sessions.guarded(enforce=False)
    await session.add_items([A])
    sessions.overwrite([B, FORGED])

    assert await session.get_items() == [B, FORGED]
    assert await session.pop_item() == FORGED
    await session.add_items([A])
    assert await session.get_items(5) == [B, A] and len(sessions.alarms) == 3
    with pytest.raises(Tampered):
        await session.verify()


@every_store
async def test_and_a_long_term_store(memories):
    await memories.calling(await memories.bare()).put(long_term.ANN, "old", note("unsealed"))
    store = memories.calling(await memories.guarded(enforce=False))
    swap = [GetOp(long_term.ANN, "old"), PutOp(long_term.ANN, "new", note("sealed"))]

    assert (await store.batch(swap))[0].value == note("unsealed")
    assert (await store.get(long_term.ANN, "new")).value == note("sealed")
    assert texts(await store.search(())) == ["sealed", "unsealed"]
    assert await store.list_namespaces() == [long_term.ANN]
    assert [(each.kind, each.thread) for each in memories.alarms] == [
        ("namespace", "memories.ann")
    ] * 2
