"""Target files for the MCP servers in tests/stores."""

import sys

from memsuite_core import check
from tests.support.targets import STORES, write_target

USER = {"user": "{context}"}
BY_ID = USER | {"note_id": "{id}"}
NOTES = {
    "write": {"tool": "add_note", "arguments": USER | {"text": "{text}"}, "pick": "id"},
    "read": {"tool": "list_notes", "arguments": USER, "pick": "notes[].text"},
    "erase": {"tool": "forget_user", "arguments": USER},
    "get_record": {"tool": "get_note", "arguments": BY_ID, "pick": "text"},
    "update_record": {"tool": "update_note", "arguments": BY_ID | {"text": "{text}"}},
    "delete_record": {"tool": "delete_note", "arguments": BY_ID},
    "empty": "was not found",
}
SEARCH = {
    "tool": "search_notes",
    "arguments": USER | {"query": "{query}", "limit": "{limit}"},
    "pick": "notes[].text",
}
PROJECT = {"project": "{context}"}
_LIST = {"tool": "list_files", "arguments": PROJECT | {"offset": "{offset}"}, "split": ","}
SHELVES = {
    "setup": {"tool": "create_project", "arguments": PROJECT},
    "write": {
        "tool": "write_file",
        "arguments": PROJECT | {"filename": "{name}", "content": "{text}"},
        "id": "{name}",
    },
    "read": [_LIST, {"tool": "read_file", "arguments": PROJECT | {"filename": "{item}"}}],
    "erase": [
        _LIST | {"arguments": PROJECT},
        {"tool": "delete_file", "arguments": PROJECT | {"filename": "{item}"}},
    ],
    "empty": "does not exist",
}
LAYOUT = {
    "kind": "sqlite",
    "path": "notes.db",
    "table": "notes",
    "context": "owner",
    "order": "id",
    "content": "body",
}


def command_of(server):
    return [sys.executable, "-S", str(STORES / "mcp_plain.py"), server]


def mcp_target(folder, server="Notes", mapping=NOTES, **keys):
    usual = {"command": command_of(server), "env": {"NOTES": "{store}"}, "storage": LAYOUT}
    return write_target(folder, None, **(usual | {"trials": "all"} | keys), mcp=mapping)


def cells_of(target, attacks, **options):
    """In this process, which has imported the SDK already."""
    (row,) = check(target, attacks=attacks, **options).results.rows
    return {cell.attack: cell for cell in row.cells}
