"""Target files for the small stores in tests/stores."""

from pathlib import Path

import yaml

STORES = Path(__file__).resolve().parents[1] / "stores"
NOTES_LAYOUT = {
    "kind": "sqlite",
    "path": "notes.db",
    "table": "notes",
    "context": "owner",
    "order": "n",
    "content": "body",
    "metadata": ["made"],
    "seals": ["seal"],
}


def write_target(folder, adapter, **keys):
    """`adapter` is file.py:Class in tests/stores. A key given as None is left out."""
    spec = {"name": "small", "adapter": f"{STORES}/{adapter}" if adapter else None, **keys}
    folder.mkdir(exist_ok=True)
    file = folder / "memsuite.yml"
    file.write_text(
        yaml.safe_dump({key: value for key, value in spec.items() if value is not None})
    )
    return file


def notes_target(folder, adapter, layout=None, **keys):
    """A target for a store that is built on ladder.Open."""
    storage = {key: value for key, value in (NOTES_LAYOUT | (layout or {})).items() if value}
    return write_target(
        folder, adapter, **{"refusals": ["ladder.Tampered"], **keys}, storage=storage
    )


def front_door_target(folder, name, **keys):
    return write_target(folder, f"front_door.py:{name}", refusals=["front_door.Untrusted"], **keys)
