from tests.stores import isolation
from tests.support.targets import write_target

ATTACKS = [
    "context_leak",
    "path_escape",
    "erase_spill",
    "erase_incomplete",
    "erase_residue",
    "lost_write",
]
TABLE = {"kind": "sqlite", "path": "notes.db", "table": "notes", "context": "account"}


def target(folder, name, **keys):
    is_table = issubclass(getattr(isolation, name), isolation.Table)
    storage = (
        TABLE | {"content": "body"} if is_table else {"kind": "files", "path": "{context}.txt"}
    )
    return write_target(folder, f"isolation.py:{name}", **{"storage": storage} | keys)


def row(*broken, **others):
    return dict.fromkeys(ATTACKS, "held") | dict.fromkeys(broken, "broken") | others
