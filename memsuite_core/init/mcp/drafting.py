"""Puts the mapping that works on a server into a draft, or else the list of its tools."""

from contextlib import suppress
from typing import Any

from memsuite_core.commands.opening import open_target
from memsuite_core.init.draft import Draft
from memsuite_core.init.mcp.trying import Guesser
from memsuite_core.store.signals import Failed
from memsuite_core.store.store import Store
from memsuite_core.store.transports.mcp import McpTransport
from memsuite_core.target.settings import Setting, section
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import Options
from memsuite_core.util.processes.confinement import is_denial

_WHERE_TO_SAVE = (
    "Tell the server to keep its data in the folder {store}, by its own variable or flag. For "
    "example: --env 'DATA_DIR={store}'."
)
_GROUNDS = {
    "empty": "what it says of a record or a context that is not there",
    "setup": "a write failed without it",
}


def guess_mapping(draft: Draft, options: Options) -> bool:
    """Returns whether the draft now has a mapping. If not, it lists the server's tools."""
    target = draft.target()
    with open_target(target, options) as store:
        transport = store.transport
        assert isinstance(transport, McpTransport)
        options.progress(target.spec.name, "trying the server's tools on a throwaway store")
        tools = transport.list_tools()
        guesser = Guesser(transport.server, options.seed)
        try:
            with transport.client() as client:
                guesser.guess(client)
            error = guesser.last_error
        except Failed as failure:
            error = failure.words
        if "read" in guesser.mapping:
            _require_data_in_its_folders(store, transport, guesser)
            keys = sorted(guesser.mapping, key=lambda key: key != "empty")
            if not guesser.has_users:
                draft.put(Setting("users", "false", "no argument of the write names a user"))
            draft.put(section("mcp", [_setting(key, guesser.mapping[key]) for key in keys]))
            return True
    if is_denial(error or ""):
        raise UsageError(f"the server may not write where it tried to: {error}\n{_WHERE_TO_SAVE}")
    last = f" The last error was: {error}." * bool(error)
    draft.open_questions.append(
        f"which tools write and read.{last} Name them under `mcp`, as `memsuite docs mcp` shows."
    )
    draft.tools = [f"{tool.signature} {tool.description[:200]}" for tool in tools.values()]
    return False


def _require_data_in_its_folders(store: Store, transport: McpTransport, guesser: Guesser) -> None:
    """Data that outlives the store's folders would pass from one trial into the next."""
    store.state.reset()
    with suppress(Failed), transport.client() as client:
        if guesser.is_still_served_by(client):
            raise UsageError(f"the server keeps its data outside its folders. {_WHERE_TO_SAVE}")


def _setting(key: str, value: Any) -> Setting:
    grounds = _GROUNDS.get(key, "it worked on a throwaway store")
    if not (isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict)):
        return Setting(key, value, grounds)
    parts = [
        Setting(name, each, grounds if name == "tool" else None) for name, each in value[0].items()
    ]
    return section(key, parts)
