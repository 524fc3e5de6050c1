"""Follows docs/guard.md, as a deployer would."""

import html
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from memsuite_guard.errors import Check

from tests.support.command import ROOT, memsuite

PAGE = (ROOT / "docs/guard.md").read_text()
FILES = dict(re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.S))


@pytest.mark.slow
def test_the_target_is_red_until_it_extends_the_guarded_row(tmp_path):
    (words,) = re.findall(r"^memsuite (check .*?) +# exit 1", PAGE, re.M)
    for row, status in {"langgraph-sqlite": 1, "langgraph-sqlite-guarded": 0}.items():
        (tmp_path / "memsuite.yml").write_text(
            FILES["memsuite.yml"].replace("langgraph-sqlite", row)
        )
        run = memsuite(*words.split(), cwd=tmp_path)
        assert run.status == status, run.stdout + run.stderr


@pytest.mark.slow
def test_the_examples_and_commands_run_and_an_edit_raises_the_alarm_that_is_shown(tmp_path):
    def run(program, *words):
        env = os.environ | {"MEMSUITE_GUARD_KEYS": "ab" * 32}
        command = [Path(sys.executable).with_name(program), *words]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    commands = re.findall(r"^memsuite-guard .*", PAGE, re.M)
    for line in ["python graph.py", "python chat.py", *commands]:
        done = run(*shlex.split(line))
        assert done.returncode == 0, line + done.stderr
    with closing(sqlite3.connect(tmp_path / "checkpoints.db")) as database:
        database.executescript("UPDATE checkpoints SET metadata = '{}'")

    assert len(commands) == 4
    assert f"\n{run('python', 'graph.py').stderr.splitlines()[-1]}\n" in PAGE


def test_the_page_explains_every_check():
    table = PAGE.partition("| `check` |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)`", table, re.M) == list(get_args(Check))


BEFORE_THE_SITES_CODE = {
    "langgraph": """
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
builder = StateGraph(MessagesState).add_node("idle", lambda state: {}).add_edge(START, "idle")
saver, store = InMemorySaver(), InMemoryStore()
""",
    "openai-agents": "from agents import SQLiteSession\nsession = SQLiteSession('ann')\n",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "wrapped"),
    [
        ("langgraph-sqlite", "graph.checkpointer"),
        ("langgraph-store", "graph.store"),
        ("openai-agents", "session"),
    ],
)
def test_the_code_on_a_stores_page_runs_and_wraps_the_store(tmp_path, store, wrapped):
    page = (ROOT / f"docs/site/stores/{store}.html").read_text().partition('id="guard"')[2]
    install, code = map(html.unescape, re.findall("<pre>(.*?)</pre>", page, re.S)[:2])
    extra = re.search(r"memsuite-guard\[(.*?)]", install)[1]
    program = f"{BEFORE_THE_SITES_CODE[extra]}{code}print(type({wrapped}).__module__)"
    env = os.environ | {"MEMSUITE_GUARD_KEYS": "ab" * 32}

    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=env, capture_output=True
    )

    assert done.stdout.startswith(b"memsuite_guard."), done.stderr
    assert f"\n{extra} = [" in (ROOT / "guard/pyproject.toml").read_text()
