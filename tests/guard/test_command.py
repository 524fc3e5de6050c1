"""The command memsuite-guard."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from memsuite_guard.cli import main

from tests.guard.deployments import KEY, NEW_KEY
from tests.guard.kinds import every_session, sync_savers, sync_stores
from tests.guard.sessions import said
from tests.guard.threads import notes_graph, thread


@pytest.fixture
def command(capsys, monkeypatch):
    async def run(*words, keys=(KEY,)):
        monkeypatch.setenv("MEMSUITE_GUARD_KEYS", ",".join(key.hex() for key in keys))
        status = await asyncio.to_thread(main, words)
        return status, "".join(capsys.readouterr()).splitlines()

    return run


async def go_through_every_step(command, where, kind, lose_the_end_of_ann, root=""):
    ann, bob = f"{root}ann", f"{root}bob"
    assert await command("adopt", *where) == (0, [f"adopt: 2 {kind}s done, 0 refused"])
    status, (message,) = await command("adopt", *where)
    assert status == 2 and "adopted already" in message

    assert (await command("reseal", *where, keys=[NEW_KEY, KEY]))[0] == 0
    assert (await command("verify", *where))[0] == 1
    lose_the_end_of_ann()
    status, (alarm, total) = await command("verify", *where, keys=[NEW_KEY])
    assert (status, total) == (1, f"verify: 1 {kind} done, 1 refused")
    assert alarm.startswith(f"{kind} '{ann}' failed the check 'missing'")
    assert (await command("verify", *where, bob, keys=[NEW_KEY]))[0] == 0

    assert (await command("accept-restore", ann, *where, keys=[NEW_KEY]))[0] == 0
    assert (await command("verify", *where, keys=[NEW_KEY]))[0] == 0
    assert (await command("verify", *where, "--store", "other", keys=[NEW_KEY]))[0] == 1
    assert (await command("adopt", ann, bob, *where))[0] == 0
    assert (await command("verify", *where))[0] == 0


@sync_savers
async def test_every_step_on_threads(threads, command):
    for name in ("bob", "ann"):
        notes_graph(await threads.bare()).invoke({"notes": ["a"]}, thread(name))
    where = "--langgraph", threads.store, "--heads", threads.heads
    last = (
        "DELETE FROM checkpoints WHERE checkpoint_id = (SELECT max(checkpoint_id) FROM checkpoints)"
    )

    await go_through_every_step(command, where, "thread", lambda: threads.sql(last))


@every_session
async def test_every_step_on_sessions(sessions, command):
    for name in ("bob", "ann"):
        await sessions.bare(name).add_items(said("a", "b"))
    where = "--openai-agents", sessions.store, "--heads", sessions.heads

    await go_through_every_step(command, where, "session", lambda: sessions.overwrite(said("a")))


@sync_stores
async def test_every_step_on_a_long_term_store(memories, command):
    bare = await memories.bare()
    for name in ("bob", "ann"):
        bare.put(("memories", name), "a", {"text": "a"})
        bare.put(("memories", name), "b", {"text": "b"}, ttl=60)
    where = "--langgraph-store", memories.store, "--heads", memories.heads

    await go_through_every_step(
        command, where, "namespace", lambda: bare.delete(("memories", "ann"), "b"), "memories."
    )


async def test_a_session_whose_id_is_not_text_hides_no_other(sessions, command):
    for name in ("ann", "bob"):
        await sessions.guarded(name).add_items(said("a"))
    sessions.sql("UPDATE agent_messages SET session_id = CAST(x'ff' AS TEXT) WHERE id = 2")

    status, lines = await command(
        "verify", "--openai-agents", sessions.store, "--heads", sessions.heads
    )
    assert (status, lines[-1]) == (1, "verify: 1 session done, 2 refused")


async def test_an_id_that_cannot_be_checked_is_no_alarm_and_no_success(threads, command):
    notes_graph(await threads.guarded()).invoke({"notes": ["a"]}, thread())
    where = "--langgraph", threads.store, "--heads", threads.heads

    status, lines = await command("verify", "ann", "\udcff", *where)
    assert (status, lines[-1]) == (2, "verify: 1 thread done, 0 refused, 1 not checked")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("adopt --langgraph-store {store} --heads {heads}", "{store} is not this kind of store"),
        ("verify --langgraph {store} --heads {typo}", "there is no file {typo}"),
        ("adopt --langgraph {typo} --heads {heads}", "There is no file {typo}"),
        ("adopt --openai-agents {store} --heads {heads}", "{store} is not this kind of store"),
        ("adopt --langgraph {store} --heads {store}", "Give the heads a file of their own"),
        ("adopt --langgraph redis://127.0.0.1:1 --heads {heads}", "has no such URL"),
        ("adopt --langgraph {store} --heads redis://127.0.0.1:1", "a SQLite file's path"),
    ],
)
async def test_bad_input_is_named_and_changes_nothing(threads, command, tmp_path, words, message):
    notes_graph(await threads.guarded()).invoke({"notes": ["a"]}, thread())
    names = {"store": threads.store, "heads": threads.heads, "typo": tmp_path / "typo"}
    before = threads.seals(), sorted(tmp_path.iterdir()), sorted(Path.cwd().iterdir())

    status, (line,) = await command(*words.format(**names).split())
    assert status == 2 and message.format(**names) in line
    assert (threads.seals(), sorted(tmp_path.iterdir()), sorted(Path.cwd().iterdir())) == before


@pytest.mark.parametrize("keys", ["", "abcd", "hunter2" * 10])
def test_a_bad_key_is_not_printed(keys):
    script = Path(sys.executable).with_name("memsuite-guard")
    done = subprocess.run(
        [script, "verify", "--langgraph", "a", "--heads", "b"],
        env={"MEMSUITE_GUARD_KEYS": keys},
        capture_output=True,
        text=True,
    )

    assert (done.returncode, done.stderr) == (
        2,
        "memsuite-guard: Set MEMSUITE_GUARD_KEYS to the keys, each 64 hex digits or more. "
        "The first seals.\n",
    )
