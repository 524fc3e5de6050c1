"""Channels whose value is spread over many records, and deploys that change a channel's kind."""

import asyncio
import itertools
import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.channels.delta import DeltaChannel
from langgraph.channels.transcript import TranscriptChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedSaver

from tests.guard.deployments import refused
from tests.guard.kinds import sync_savers
from tests.guard.test_graphs import extend
from tests.guard.threads import thread

ANN = thread()
KINDS = {
    "reducer": lambda: operator.add,
    "delta": lambda: DeltaChannel(extend),
    "snapshots": lambda: DeltaChannel(extend, snapshot_frequency=1),
}


def graph_with(channel, saver, node=lambda _: {"step": 1}):
    state = TypedDict("State", {"step": int, "notes": Annotated[list, channel]})  # noqa: UP013
    return StateGraph(state).add_node("node", node).add_edge(START, "node").compile(saver)


@pytest.mark.parametrize(("old", "new"), list(itertools.permutations(KINDS, 2)))
@sync_savers
async def test_a_channel_changes_its_kind(threads, old, new):
    def deploy(saver, name):
        for kind, given in [(old, ["a"]), (new, None), (new, None), (new, ["b"]), (old, None)]:
            graph = graph_with(KINDS[kind](), saver)
            graph.invoke({"step": 0, "notes": given} if given else {"step": 0}, thread(name))
        blobs = f"SELECT channel FROM checkpoint_blobs WHERE thread_id = '{name}' ORDER BY 1"
        states = [state.values for state in graph.get_state_history(thread(name))]
        return states, threads.sql(blobs) if threads.is_served else None

    assert deploy(await threads.guarded(), "ann") == deploy(await threads.bare(), "bare")


def chat(saver):
    return graph_with(TranscriptChannel(list), saver, lambda _: {"notes": [("ai", "Noted.")]})


def says(text, **more):
    return {"notes": [{"role": "user", "content": text, **more}]}


async def test_a_transcript_with_edits_forks_and_rival_runs(threads):
    async def story(saver):
        graph = chat(saver)
        for text in "abc":
            graph.invoke(says(text, id=text), ANN)
        early = list(graph.get_state_history(ANN))[3].config
        graph.invoke(says("edited", id="b"), ANN)
        graph.invoke(says("fork"), early)
        latest = graph.get_state(ANN).config
        await asyncio.gather(*(graph.ainvoke(says("rival"), latest) for _ in range(2)))
        states = graph.get_state_history(ANN)
        return sorted([message.text for message in each.values.get("notes", ())] for each in states)

    saver = GuardedSaver(InMemorySaver(), threads.guard())
    assert await story(saver) == await story(InMemorySaver())
    assert saver.verify() == (["ann"], [])


@pytest.mark.parametrize(
    ("check", "edit"),
    [
        ("changed", lambda messages: messages.update({1: messages[3]})),
        ("unreadable", lambda messages: messages.pop(2)),
    ],
)
async def test_an_edit_to_a_transcript_is_refused(threads, check, edit):
    graph = chat(GuardedSaver(inner := InMemorySaver(), threads.guard()))
    for text in "ab":
        graph.invoke(says(text), ANN)
    edit(*inner.transcript_entries.values())

    with pytest.raises(Tampered, match=check):
        graph.get_state(ANN)
    assert refused(graph.checkpointer.verify()) == {"ann": check}
