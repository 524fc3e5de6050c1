"""Heads that the first release wrote open unchanged, with what its failed calls left in them."""

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from memsuite_guard import Tampered

from tests.guard.deployments import refused, sql
from tests.guard.kinds import sync_savers
from tests.guard.sessions import said
from tests.guard.threads import Notes, thread
from tests.support.command import ROOT

SAMPLES = ROOT / "tests/released/1/heads"
TEXT = "Zoë \U0001f600"


def load(deployment):
    kind = "postgres" if deployment.is_served else "sqlite"
    for part in ("store", "heads"):
        sql(getattr(deployment, part), (SAMPLES / f"{kind}-{part}.sql").read_text("utf-8"))


def ask(state):
    return {"notes": [interrupt("go on?")]}


@sync_savers
async def test_threads(threads):
    if threads.is_served:
        await threads.bare()  # It makes the tables.
    load(threads)
    saver = await threads.guarded()
    graph = StateGraph(Notes).add_node(ask).add_edge(START, "ask").compile(saver)
    expected = {
        "paused": [TEXT],
        "put arrived": [TEXT, "more"],
        "put lost": [TEXT, "more"],  # Its pending writes were acknowledged.
        "erased": None,
        "erase refused": [TEXT],
    }

    assert saver.verify() == (sorted(expected), [])
    assert {n: graph.get_state(thread(n)).values.get("notes") for n in expected} == expected
    for name in ("paused", "erase refused"):
        assert graph.invoke(Command(resume="yes"), thread(name))["notes"] == [TEXT, "yes"]
    assert graph.invoke({"notes": ["on"]}, thread("put lost"))["__interrupt__"]
    with pytest.raises(ValueError, match="adopted already"):
        saver.adopt()
    threads.sql("DELETE FROM checkpoints WHERE parent_checkpoint_id IS NULL")
    assert refused(saver.verify()) == {n: "missing" for n in expected if n != "erased"}


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("plain", ["a", TEXT, "z"]),
        ("add arrived", ["a", TEXT, "b", "c", "z"]),
        ("add lost", ["a", TEXT, "z"]),
        ("popped", ["a", "z"]),
        ("pop refused", ["a", TEXT, "z"]),
    ],
)
async def test_sessions(sessions, name, texts):
    load(sessions)
    session = sessions.guarded(name)
    assert await session.get_items() == said(*texts)
    await session.add_items(said("new"))
    assert await session.get_items() == said(*texts, "new")

    sessions.overwrite(said(*texts[:-1], "b", "c", "z", "new"), name)
    with pytest.raises(Tampered):
        await session.get_items()
