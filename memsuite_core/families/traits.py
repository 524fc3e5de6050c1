"""What a reader picks a store by: its language, and what holds its data."""

from pathlib import PurePath

from memsuite_core.results.model import Row
from memsuite_core.storage.kinds import SERVER_KINDS, STORAGE_KINDS
from memsuite_core.target.model import TargetFile

_RUNS_JAVASCRIPT = ("node", "npm", "npx", "tsx", "bun", "deno")


def language(spec: TargetFile) -> str | None:
    if spec.language or spec.adapter or (spec.mcp and spec.install):
        return spec.language or "Python"
    program = PurePath(spec.command[0]).name if spec.command else None
    return "JavaScript" if program in _RUNS_JAVASCRIPT else None


def stored_in(spec: TargetFile) -> str | None:
    if spec.stored_in:
        return spec.stored_in
    kind = STORAGE_KINDS[spec.storage.kind] if spec.storage and not spec.storage.is_auto else None
    if server := (kind and kind.server) or spec.server:
        return SERVER_KINDS[server].title or server
    return kind.title if kind else None


def of_found_layout(row: Row) -> str | None:
    kind = (row.layout or {}).get("kind")
    return STORAGE_KINDS[kind].title if isinstance(kind, str) and kind in STORAGE_KINDS else None
