"""LangGraph's savers, and one way to call the sync and the async ones."""

import asyncio
import operator
from typing import Annotated, TypedDict

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from memsuite_guard.langgraph import GuardedSaver

from tests.guard.deployments import KEY, Deployment, finished

_STREAMS = ("list", "get_state_history")


class Threads(Deployment):
    def __init__(self, store, heads, is_async=False):
        super().__init__(store, heads)
        self.is_async = is_async
        self.writes = "checkpoint_writes" if self.is_served else "writes"
        self.tables = ["checkpoints", self.writes, *["checkpoint_blobs"] * self.is_served]

    async def bare(self, serde=None):
        if self.is_async:
            kind = AsyncPostgresSaver if self.is_served else AsyncSqliteSaver
            saver = await self.enter_async_context(kind.from_conn_string(self.store))
        else:
            kind = PostgresSaver if self.is_served else SqliteSaver
            saver = self.enter_context(kind.from_conn_string(self.store))
        saver.serde = serde or saver.serde
        await finished(saver.setup())
        return saver

    async def guarded(self, keys=(KEY,), serde=None, enforce=True, **options):
        return GuardedSaver(await self.bare(serde), self.guard(keys, enforce), **options)

    def calling(self, target):
        return Calls(target, self.is_async)

    def copy(self, name="copy"):
        self.sql(";".join(f"CREATE TABLE {name}_{t} AS SELECT * FROM {t}" for t in self.tables))

    def restore(self, name="copy"):
        steps = (f"DELETE FROM {t}; INSERT INTO {t} SELECT * FROM {name}_{t}" for t in self.tables)
        self.sql(";".join(steps))


class Calls:
    """`await calls.invoke(…)` is a graph's or a saver's `ainvoke`, or its `invoke` in a thread."""

    def __init__(self, target, is_async):
        self.target, self._is_async = target, is_async

    def __getattr__(self, name):
        method = getattr(self.target, "a" * self._is_async + name)

        async def call(*arguments, **options):
            def blocking():
                answer = method(*arguments, **options)
                return list(answer) if name in _STREAMS else answer

            if not self._is_async:
                return await asyncio.to_thread(blocking)
            answer = method(*arguments, **options)
            return [each async for each in answer] if name in _STREAMS else await answer

        return call


def thread(name="ann", **more):
    return {"configurable": {"thread_id": name, **more}}


class Notes(TypedDict):
    notes: Annotated[list, operator.add]
    topic: str


def echo(state):
    return {"notes": [f"saw {state['notes'][-1]}"], "topic": "secret topic"}


def notes_graph(saver):
    return StateGraph(Notes).add_node(echo).add_edge(START, "echo").compile(saver)


def checkpoint_of(**values):
    """What `put` takes after the config."""
    checkpoint = empty_checkpoint()
    versions = dict.fromkeys(values, checkpoint["id"])
    return {**checkpoint, "channel_values": values, "channel_versions": versions}, {}, versions
