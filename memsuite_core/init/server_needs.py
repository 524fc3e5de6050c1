"""Works out that a store wants a server, and which, from its adapter and its dependencies."""

import re
from collections.abc import Iterator

from memsuite_core.init.draft import Draft
from memsuite_core.init.node_project import node_project
from memsuite_core.init.project import installed_projects
from memsuite_core.storage.backends.postgres.client import connect
from memsuite_core.storage.kinds import SERVER_KINDS
from memsuite_core.store.store import Store
from memsuite_core.target.settings import Setting, as_list
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import searchable_text

_CLIENTS = {
    "mongodb": r"mongo|\bmotor\b|beanie",
    "postgres": r"postgres|psycopg|asyncpg|pg8000|pgvector|\bpg\b|slonik",
    "redis": r"(?<![a-z])(io|aio|hi)?redis(?!t)|valkey",
}
_MISSED_ADDRESS = re.compile(r"private/url\b")
_MISSED_EXTENSION = re.compile(r'extension \\?"([\w-]+)\\?" is not available')
_WHERE = "The adapter then finds its address in the file `private/url`, or by --env NAME={url}."


def supply_for_settings(draft: Draft) -> None:
    """Before the first run: `{url}` and `extensions` each need a server."""
    values = draft.values()
    storage = values.get("storage")
    kind = str(storage.get("kind")).lower() if isinstance(storage, dict) else None
    if values.keys() & {"server", "extends", "url"} or kind in SERVER_KINDS:
        return
    if values.get("extensions"):
        fitting = next(name for name, kind in SERVER_KINDS.items() if kind.takes_extensions)
        draft.put(Setting("server", fitting, "extensions need it"))
    elif "{url}" in str((values.get("env"), values.get("command"))):
        _put_server(draft, "{url} stands for a server's address")


def supply_for_failure(draft: Draft, failure: str) -> bool:
    """Adds the server or extension that the failure shows is missing. Returns whether it did."""
    if not draft.target().server_kind and _MISSED_ADDRESS.search(failure):
        _put_server(draft, "the adapter reads private/url")
        return True
    # Once it is listed, the server says how to install it.
    missed = _MISSED_EXTENSION.search(failure)
    return bool(missed and _add_extensions(draft, [missed[1]]))


def note_extensions(draft: Draft, store: Store) -> None:
    """Lists the extensions that the store created, so that other machines know to install them."""
    if store.target.server_kind == "postgres" and store.state.server:
        with connect(store.state.server.url) as database:
            created = database.run("SELECT extname FROM pg_extension WHERE extname != 'plpgsql'")
        _add_extensions(draft, sorted(name for (name,) in created))


def _add_extensions(draft: Draft, names: list[str]) -> bool:
    target = draft.target()
    listed = list(target.spec.extensions)
    new = [name for name in names if name not in listed and re.fullmatch(r"[a-z][\w-]+", name)]
    if not new or target.server_kind != "postgres":
        return False
    draft.put(Setting("extensions", [*listed, *new], "the store creates it"))
    return True


def hint(draft: Draft) -> str:
    """Advice to add a server, for a store that may have failed because it had none."""
    if draft.target().server_kind:
        return ""
    flags = " or ".join(f"--server {kind}" for kind in _likely_kinds(draft))
    return f"If the store needs a server, add {flags}. {_WHERE}" if flags else ""


def _put_server(draft: Draft, grounds: str) -> None:
    kinds = _likely_kinds(draft)
    if len(kinds) != 1:
        flags = " or ".join(f"--server {kind}" for kind in kinds or SERVER_KINDS)
        raise UsageError(f"{grounds}, but nothing shows which server it is. Add {flags}.")
    draft.put(Setting("server", kinds[0], f"{grounds}, and the code names this one"))


def _likely_kinds(draft: Draft) -> list[str]:
    """The first source that names exactly one server decides: a library may support several."""
    found: list[str] = []
    for text in _evidence(draft):
        named = [k for k in SERVER_KINDS if re.search(_CLIENTS.get(k, k), text, re.IGNORECASE)]
        if len(named) == 1:
            return named
        found = found or named
    return found


def _evidence(draft: Draft) -> Iterator[str]:
    values, files = draft.values(), draft.adapter_files()
    install = list(map(str, as_list(values.get("install"))))
    yield " ".join([str(values.get("env", "")), *map(searchable_text, files)])
    yield " ".join(install)
    if draft.command() and (project := node_project(draft.folder, values.get("package"), files)):
        yield " ".join(name for each in project.in_build_order() for name in each.requires)
    projects = installed_projects(draft.folder, install)
    yield " ".join(name for each in projects for name in each.requires)
