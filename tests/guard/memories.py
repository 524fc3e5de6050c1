"""LangGraph's long-term stores."""

from langgraph.store.postgres import AsyncPostgresStore, PostgresStore
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore
from memsuite_guard.langgraph import GuardedStore

from tests.guard.deployments import KEY, Deployment, finished
from tests.guard.threads import Calls

ANN, BOB = ("memories", "ann"), ("memories", "bob")


def note(text, **more):
    return {"text": text, **more}


def texts(items):
    return sorted(item.value["text"] for item in items)


class Memories(Deployment):
    def __init__(self, store, heads, is_async=False):
        super().__init__(store, heads)
        self.is_async = is_async

    async def bare(self, **options):
        if self.is_async:
            kind = AsyncPostgresStore if self.is_served else AsyncSqliteStore
            store = await self.enter_async_context(kind.from_conn_string(self.store, **options))
        else:
            kind = PostgresStore if self.is_served else SqliteStore
            store = self.enter_context(kind.from_conn_string(self.store, **options))
        await finished(store.setup())
        return store

    async def guarded(self, keys=(KEY,), enforce=True, **options):
        return GuardedStore(await self.bare(**options), self.guard(keys, enforce))

    def calling(self, target):
        return Calls(target, self.is_async)

    def copy(self):
        self.sql("CREATE TABLE copy AS SELECT * FROM store")

    def restore(self):
        self.sql("DELETE FROM store; INSERT INTO store SELECT * FROM copy")
