"""Lets a store import while the suite does.

The suite must load its own libraries before it can read a target file. So a check leaves a note of
how it started the target's two interpreters, and the next check of the unchanged file starts them
from that note at once. They are used only if the target turns out to need exactly the same.

This module must import nothing slow.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memsuite_core.environment.cache import cache_root, short_hash
from memsuite_core.errors import UsageError
from memsuite_core.files.atomic import write_whole
from memsuite_core.running.interpreter import Interpreter, Recipe
from memsuite_core.running.launcher import Side
from memsuite_core.running.log import Log
from memsuite_core.running.sandbox import Sandbox
from memsuite_core.running.workspace import Workspace

_WORKSPACE = "<workspace>"


class HeadStart(NamedTuple):
    workspace: Workspace
    sandbox: Sandbox
    log: Log
    recipes: dict[Side, Recipe]
    interpreters: dict[Side, Interpreter]


_unclaimed: dict[str, HeadStart] = {}


@contextmanager
def for_command(words: Sequence[str]) -> Iterator[None]:
    """Gives `check TARGET ...` its head start, and ends that if nothing claims it."""
    try:
        if words[1:] and words[0] == "check" and not any("--version" in word for word in words):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                _begin(words[1])  # a missing or damaged note only costs the head start
        yield
    finally:
        while _unclaimed:
            _unclaimed.popitem()[1].workspace.close()


def claim(reference: str) -> HeadStart | None:
    """Whoever gets it must close its workspace."""
    return _unclaimed.pop(reference, None)


def remember(
    reference: str, target_file: Path, recipes: Mapping[Side, Recipe], workspace: Workspace
) -> None:
    with suppress(OSError, UsageError):  # the cache may be read-only
        note = {
            "target_file": str(target_file),
            "digest": short_hash(target_file.read_bytes()),
            "recipes": recipes,
        }
        text = json.dumps(note).replace(_in_json(workspace), _WORKSPACE)
        write_whole(_note_file(reference), text)


def _begin(reference: str) -> None:
    text = _note_file(reference).read_text()
    note = json.loads(text)
    if short_hash(Path(note["target_file"]).read_bytes()) != note["digest"]:
        return
    with ExitStack() as unless_started:
        workspace = unless_started.enter_context(Workspace(in_memory=True))
        sandbox, log = Sandbox(workspace.path, None), Log()
        remembered = json.loads(text.replace(_WORKSPACE, _in_json(workspace)))["recipes"]
        recipes = {side: Recipe(*fields) for side, fields in remembered.items()}
        started = {side: Interpreter(recipe, workspace, log) for side, recipe in recipes.items()}
        _unclaimed[reference] = HeadStart(workspace, sandbox, log, recipes, started)
        unless_started.pop_all()


def _note_file(reference: str) -> Path:
    place = os.path.abspath(reference) if os.path.exists(reference) else reference
    return cache_root() / "head-starts" / f"{short_hash(__file__, place)}.json"


def _in_json(workspace: Workspace) -> str:
    return json.dumps(str(workspace.path))[1:-1]
