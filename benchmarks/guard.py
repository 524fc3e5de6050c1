"""What memsuite-guard adds to a graph's turn, and to an agent's, against the bare store.

python benchmarks/guard.py [POSTGRES_URL]

The two take turns, so that a machine's drift falls on both. Without a URL it starts a throwaway
PostgreSQL, which syncs each commit as a real one does. It exits 1 if a graph's turn costs more than
twice as much, unless it has a DeltaChannel.
"""

import asyncio
import hashlib
import hmac
import secrets
import sqlite3
import sys
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Annotated, Any, TypedDict

from agents import Agent, Runner, SessionSettings, SQLiteSession, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.base import DeltaChannelHistory
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.store.postgres import AsyncPostgresStore, PostgresStore
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore
from memsuite_guard import Guard, PostgresHeads, SqliteHeads
from memsuite_guard.langgraph import GuardedSaver, GuardedStore
from memsuite_guard.openai_agents import GuardedSession

from memsuite_core.storage.backends.postgres.server import PostgresServer
from memsuite_core.util.processes.workspace import Workspace

Turn = Callable[[], Awaitable[object]]
"""One turn on one thread."""

LENGTHS = (50, 1000)
CHECKPOINTS_IN_A_TURN = 3
THREADS, TURNS_ON_EACH = 4, 30
LIMIT = 2
SAVERS: list[Any] = [SqliteSaver, AsyncSqliteSaver, *[PostgresSaver] * 2, AsyncPostgresSaver]
STORES: list[Any] = [SqliteStore, AsyncSqliteStore, *[PostgresStore] * 2, AsyncPostgresStore]


class State(TypedDict):
    question: str
    notes: list[str]


def answer(state: State) -> dict[str, list[str]]:
    return {"notes": [*state["notes"][1:], state["question"]]}


def graph_turns(saver: Any) -> Callable[[str], Turn]:
    """The state is ten notes of 200 characters."""
    graph = StateGraph(State).add_node(answer).add_edge(START, "answer").compile(saver)
    is_async = "Async" in type(getattr(saver, "saver", saver)).__name__

    def on(thread: str) -> Turn:
        numbers = count()

        async def turn() -> object:
            given: Any = {"question": secrets.token_hex(100)}
            if not next(numbers):
                given["notes"] = [given["question"]] * 10
            config: Any = {"configurable": {"thread_id": thread}}
            return await graph.ainvoke(given, config) if is_async else graph.invoke(given, config)

        return turn

    return on


def last_ten(notes: list[str], batches: Sequence[list[str]]) -> list[str]:
    return [*notes, *(note for batch in batches for note in batch)][-10:]


class Deltas(TypedDict):
    notes: Annotated[list[str], DeltaChannel(last_ten)]


class FewDeltas(TypedDict):
    notes: Annotated[list[str], DeltaChannel(last_ten, snapshot_frequency=10)]


def delta_turns(saver: Any, schema: Any = Deltas) -> Callable[[str], Turn]:
    """The same notes, rebuilt in each turn from the checkpoints since the last snapshot."""

    def note(state: Any) -> Deltas:
        return {"notes": [secrets.token_hex(100)]}

    graph = StateGraph(schema).add_node(note).add_edge(START, "note").compile(saver)

    def on(thread: str) -> Turn:
        async def turn() -> object:
            return graph.invoke(note({"notes": []}), {"configurable": {"thread_id": thread}})

        return turn

    return on


class Floor(SqliteSaver):
    """No guard, but the work that its design cannot avoid with a DeltaChannel.

    That is one synced commit before each write, and a hash and a MAC of each record of each
    ancestor, which it must therefore read whole.
    """

    def __init__(self, file: Path) -> None:
        super().__init__(sqlite3.connect(file, check_same_thread=False))
        self._turns = threading.Lock()
        self._heads = sqlite3.connect(
            f"{file}-heads", isolation_level=None, check_same_thread=False
        )
        self._heads.executescript("PRAGMA journal_mode = WAL; CREATE TABLE seals (seal)")

    def put(self, *arguments: Any, **options: Any) -> Any:
        self._intend()
        return super().put(*arguments, **options)

    def put_writes(self, *arguments: Any, **options: Any) -> None:
        self._intend()
        super().put_writes(*arguments, **options)

    def get_delta_channel_history(
        self, *, config: Any, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        history = DeltaChannelHistory(writes=[])
        thread: Any = {"configurable": config["configurable"] | {"checkpoint_id": None}}
        for saved in self.list(thread, before=config):
            writes = saved.pending_writes or []
            history["writes"] += [write for write in reversed(writes) if write[1] == "notes"]
            for _ in range(1 + len(writes)):
                hmac.digest(bytes(32), hashlib.sha256(bytes(256)).digest(), "sha256")
            if seed := saved.checkpoint["channel_values"].get("notes"):
                history["seed"] = seed
                break
        history["writes"].reverse()
        return {"notes": history}

    def _intend(self) -> None:
        with self._turns:
            self._heads.execute("INSERT INTO seals VALUES (randomblob(37))")


def store_turns(store: Any) -> Callable[[str], Turn]:
    """The graph has no saver. Its node gets the last item, and puts a new one of 200 characters."""
    is_async = "Async" in type(getattr(store, "store", store)).__name__

    def on(user: str) -> Turn:
        numbers = count()

        def remember(state: State) -> None:
            store.get((user,), str(number := next(numbers)))
            store.put((user,), str(number + 1), {"text": state["question"]})

        async def aremember(state: State) -> None:
            await store.aget((user,), str(number := next(numbers)))
            await store.aput((user,), str(number + 1), {"text": state["question"]})

        builder = StateGraph(State).add_node("remember", aremember if is_async else remember)
        graph = builder.add_edge(START, "remember").compile(store=store)

        async def turn() -> object:
            given: Any = {"question": secrets.token_hex(100)}
            return await graph.ainvoke(given) if is_async else graph.invoke(given)

        return turn

    return on


def agent_turns(file: Path, guard: Guard | None) -> Callable[[str], Turn]:
    """The model answers at once, and is shown the last 20 items."""

    def on(name: str) -> Turn:
        bare = SQLiteSession(name, file, session_settings=SessionSettings(limit=20))
        session = GuardedSession(bare, guard) if guard else bare

        def turn() -> Awaitable[object]:
            model = ScriptedModel([[assistant_message(secrets.token_hex(100))]])
            return Runner.run(Agent("a", model=model), secrets.token_hex(100), session=session)

        return turn

    return on


async def compare(title: str, *sides: Callable[[str], Turn], per_turn: int) -> float:
    """Prints a row, and returns its worst ratio. Short and long threads are timed in one loop."""
    pairs: dict[int, list[list[Turn]]] = {length: [] for length in LENGTHS}
    for length in LENGTHS:
        for _ in range(THREADS):
            pairs[length].append([side(secrets.token_hex(8)) for side in sides])
            for turn in pairs[length][-1] * -(-length // per_turn):
                await turn()
    seconds: dict[int, list[list[float]]] = {length: [[], []] for length in LENGTHS}
    for number in list(range(THREADS)) * TURNS_ON_EACH:
        for length in LENGTHS:
            for turn, times in zip(pairs[length][number], seconds[length], strict=True):
                start = time.perf_counter()
                await turn()
                times.append(time.perf_counter() - start)
    medians = [(median(bare), median(guarded)) for bare, guarded in seconds.values()]
    cells = (f"{a * 1000:.1f} → {b * 1000:.1f} ms, {b / a:.2f}" for a, b in medians)
    print(f"| {title} | {' | '.join(cells)} |", flush=True)
    return max(guarded / bare for bare, guarded in medians)


@contextmanager
def postgres() -> Iterator[str]:
    if sys.argv[1:]:
        yield sys.argv[1]
        return
    with Workspace() as workspace:
        server = PostgresServer(workspace, syncs=True)
        try:
            server.start()
            yield server.url
        finally:
            server.stop()


async def opened(stack: AsyncExitStack, kind: Any, location: str) -> Any:
    manager = kind.from_conn_string(location)
    if "Async" in kind.__name__:
        saver = await stack.enter_async_context(manager)
        await saver.setup()
    else:
        saver = stack.enter_context(manager)
        saver.setup()
    return saver


async def main(folder: Path, url: str) -> int:
    keys = [secrets.token_bytes(32)]
    guards = {
        "SqliteHeads": Guard(keys, SqliteHeads(folder / "heads.db")),
        "PostgresHeads": Guard(keys, PostgresHeads(url)),
    }

    async def row(kind: Any, heads: str, turns: Any, per_turn: int, more: str = "") -> float:
        name, wrapper = kind.__name__, GuardedStore if turns is store_turns else GuardedSaver
        places = [url if "Postgres" in name else f"{folder}/{name}-{n}.db" for n in range(2)]
        async with AsyncExitStack() as stack:
            bare, inner = [await opened(stack, kind, place) for place in places]
            sides = turns(bare), turns(wrapper(inner, guards[heads]))
            return await compare(f"`{name}`{more} | `{heads}`", *sides, per_turn=per_turn)

    print("| Store | Heads |", " | ".join(f"After {length:,}" for length in LENGTHS), "|")
    ratios = []
    for kinds, turns, per_turn in [
        (SAVERS, graph_turns, CHECKPOINTS_IN_A_TURN),
        (STORES, store_turns, 1),
    ]:
        heads = ["SqliteHeads"] * 3 + ["PostgresHeads"] * 2
        ratios += [await row(*pair, turns, per_turn) for pair in zip(kinds, heads, strict=True)]
    await row(SqliteSaver, "SqliteHeads", delta_turns, CHECKPOINTS_IN_A_TURN, ", a `DeltaChannel`")
    with SqliteSaver.from_conn_string(f"{folder}/deltas.db") as bare:
        sides = delta_turns(bare), delta_turns(Floor(folder / "floor.db"))
        await compare("Its floor | None", *sides, per_turn=CHECKPOINTS_IN_A_TURN)
    few = partial(delta_turns, schema=FewDeltas)
    await row(SqliteSaver, "SqliteHeads", few, CHECKPOINTS_IN_A_TURN, ", `snapshot_frequency=10`")
    set_tracing_disabled(True)
    guarded = agent_turns(folder / "chat.db", guards["SqliteHeads"])
    sides = agent_turns(folder / "bare-chat.db", None), guarded
    await compare("`SQLiteSession` | `SqliteHeads`", *sides, per_turn=2)
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    # Not /tmp, which may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as scratch, postgres() as address:
        sys.exit(asyncio.run(main(Path(scratch), address)))
