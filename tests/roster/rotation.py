"""Which bundled targets one test run measures. All of them would take too long for each run."""

import re
import subprocess
import zlib
from pathlib import Path

import pytest

from memsuite_core.reports.formats.json import SCORECARD

PARTS = 24
# Each takes minutes, so it is measured only when it has changed, and by the nightly run.
SLOWEST = {
    "autogen-chroma", "chroma", "crewai", "inspeximus", "inspeximus-trusted", "lancedb",
    "langgraph-js-sqlite", "langgraph-postgres-graph", "langgraph-postgres-guarded",
    "langgraph-sqlite-guarded", "langgraph-store-guarded", "langmem", "langmem-manager",
    "letta-archival", "mastra", "mcp-memory", "mcp-memory-libsql", "mem0-default", "mem0-pgvector",
    "mem0-qdrant", "memory-bank-mcp", "milvus-lite", "openai-agents-guarded", "pydantic-ai-harness",
    "basic-memory", "chroma-mcp", "cognee", "langgraph-js-postgres", "mastra-postgres",
    "mcp-memory-service", "mempalace", "openclaw", "hindsight",
}  # fmt: skip


def in_turn(names, commit):
    """Every 24th target, from a start that the commit decides, so that a run repeats."""
    return set(sorted(names)[zlib.crc32(commit.encode()) % PARTS :: PARTS])


def turn_of(root):
    """A number that the commit decides. Outside a repository it is always the same."""
    return zlib.crc32((_git(root, "rev-parse", "HEAD") or "").encode())


def touched(root, names, since):
    """The targets whose files, pinned answers or borrowed folders differ from that commit's."""
    changed = _git(root, "diff", "--name-only", "--no-renames", since, "--")
    if changed is None:
        raise pytest.UsageError(f"--changed-since: git knows no commit '{since}' here.")
    paths = [
        *changed.splitlines(),
        *_git(root, "ls-files", "--others", "--exclude-standard").split(),
    ]
    answers = {
        Path(p).stem.partition("@")[0] for p in paths if p.startswith("tests/roster/expected/")
    }
    return {
        name
        for name in names
        if name in answers or any(path.startswith(_folders(root, name)) for path in paths)
    }


def chosen(root, names, roster, since):
    if roster == "all":
        return set(names)
    if roster:
        if unknown := set(roster.split(",")) - set(names):
            raise pytest.UsageError(f"--roster: there is no target '{min(unknown)}'.")
        return set(roster.split(","))
    references = {name for name in names if name.startswith("reference-")}
    commit = _git(root, "rev-parse", "HEAD")
    # Outside a repository the scorecard picks the part, and nothing counts as changed.
    part = in_turn(set(names) - references - SLOWEST, commit or (root / SCORECARD).read_text())
    return references | part | (touched(root, names, since) if commit else set())


def _folders(root, name):
    """Its own, and those that its target file reaches by `../`, with theirs in turn."""
    found = [f"adapters/{name}/"]
    for folder in found:
        if (file := root / folder / "memsuite.yml").exists():
            for up, other in re.findall(r"\.\./(\.\./)?(\w[\w.-]*)", file.read_text()):
                if (each := f"{other}/" if up else f"adapters/{other}/") not in found:
                    found.append(each)
    return tuple(found)


def _git(root, *arguments):
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True)
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout
