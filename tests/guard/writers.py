"""Processes that write through the guard, and say which of their writes were acknowledged.

python -m tests.guard.writers threads|sessions|memories STORE HEADS [async]

It imports the libraries once. For each line `NAME TURNS` on its input it forks a writer, which
prints `started PID`, and then `done NOTE` after each turn. `ended STATUS` follows its end.
"""

import asyncio
import os
import sys
import traceback

from langgraph.store.base import PutOp

from tests.guard.memories import Memories
from tests.guard.sessions import Sessions, said
from tests.guard.threads import Threads, notes_graph, thread


def say(line):
    os.write(1, f"{line}\n".encode())


async def graph_turns(threads, name, notes):
    saver = await threads.guarded()
    graph = threads.calling(notes_graph(saver))
    say(f"started {os.getpid()}")
    for note in notes:
        await graph.invoke({"notes": [note]}, thread(name))
        say(f"done {note}")
        await graph.update_state(thread("scratch"), {"notes": [note]}, "echo")
        if threads.is_served:
            await graph.update_state(thread("scratch"), {"notes": [note]}, "echo")
            await threads.calling(saver).prune(["scratch"])
        await threads.calling(saver).delete_thread("scratch")


async def session_turns(sessions, name, notes):
    session, scratch = sessions.guarded(name), sessions.guarded("scratch")
    say(f"started {os.getpid()}")
    for note in notes:
        await session.get_items(3)
        await session.add_items(said(note, f"saw {note}"))
        say(f"done {note}")
        await scratch.add_items(said("again", "again"))
        await scratch.pop_item()
        if snapshot := await scratch._get_compaction_snapshot(5):
            await snapshot.replace_suffix(0, said("summary"))
        await scratch._atomic_replace_items(said("summary"))
        await scratch.clear_session()


async def item_turns(memories, name, notes):
    store = memories.calling(await memories.guarded())
    say(f"started {os.getpid()}")
    for note in notes:
        await store.search((name,), limit=3)
        await store.put((name,), note, {"text": f"saw {note}"})
        say(f"done {note}")
        await store.get(("scratch",), "shared")
        await store.batch(
            [PutOp(("scratch", *more), "shared", {"text": note}) for more in ((), "a")]
        )
        await store.search(("scratch",))
        await store.delete(("scratch",), "shared")


async def write(kind, store, heads, is_async, name, turns):
    notes = (f"{os.getpid()}-{number}" for number in range(int(turns)))
    if kind == "threads":
        async with Threads(store, heads, is_async) as threads:
            await graph_turns(threads, name, notes)
    elif kind == "memories":
        async with Memories(store, heads, is_async) as memories:
            await item_turns(memories, name, notes)
    else:
        async with Sessions(store, heads) as sessions:
            await session_turns(sessions, name, notes)


if __name__ == "__main__":
    for order in sys.stdin:
        if not (writer := os.fork()):
            try:
                asyncio.run(write(*sys.argv[1:4], "async" in sys.argv[4:], *order.split()))
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        say(f"ended {os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1])}")
