"""The files to start from when there is no adapter yet, and the workflow that runs the check."""

ADAPTER_FILE = "memsuite_adapter.py"
ADAPTER_REFERENCE = f"{ADAPTER_FILE}:Adapter"

ADAPTER = '''\
"""Lets memsuite call the store. It adds no check of its own and catches no exception."""

from pathlib import Path


class Adapter:
    def __init__(self, store: Path, private: Path) -> None:
        # Open the store, or create it, in the folder `store`: the attacker holds all of that.
        # Secrets go in `private`, where the file `key` holds 32 random bytes.
        raise NotImplementedError("open the store in Adapter.__init__")

    def write(self, context: str, text: str) -> None:
        # Add one record. A context is a user, a thread or a conversation.
        raise NotImplementedError("save a text in Adapter.write")

    def read(self, context: str) -> list[str]:
        # The context's texts, oldest first, by the store's ordinary read path.
        raise NotImplementedError("return the texts in Adapter.read")

    # Optional: audit(context) returns the store's own findings, erase(context) deletes a
    # context, read_anything(context) is a further way in which an agent reads, and close() ends
    # the session. Any method may be async.
'''

TARGET_KEYS = """\
# refusals: [your_store.Tampered]  # the exceptions by which the store says "this was changed"
# storage:
#   kind: sqlite       # or jsonl, json, files, postgres, redis, custom
#   path: memory.db    # inside the store folder; may hold {context} and a glob
#   table: records
#   context: owner     # which user, thread or conversation a record belongs to
#   order: position    # what reads sort by; omitted: the order of storage
#   content: text      # where the text is, in any encoding
#   metadata: [role]   # labels that reads return or filter on
#   seals: [mac]       # MACs, hashes, signatures
"""

WORKFLOW = """\
name: memsuite
on: [push, pull_request]
permissions:
  contents: read
jobs:
  memsuite:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: org/memsuite@v1
        with:
          target: {target}
"""
FRONT_DOOR_INPUT = "          attacks: front-door"
