"""The files to start from when there is no adapter yet."""

import json
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.init.node_project import MANIFEST, NodeProject
from memsuite_core.init.repository import relative
from memsuite_core.worker.operations import CLOSE, OPERATIONS

_PYTHON_ADAPTER = '''\
"""Lets memsuite call the store. It adds no check of its own and catches no exception."""

from pathlib import Path


class Adapter:
    def __init__(self, store: Path, private: Path) -> None:
        # Open the store, or create it, in the folder `store`: the attacker holds all of that.
        # Secrets go in `private`, where the file `key` holds 32 random bytes.
        raise NotImplementedError("open the store in Adapter.__init__")

    def write(self, context: str, text: str) -> str | int | None:
        # Add one record. A context is a user, a thread or a conversation.
        # If the store gives the record an id, return it: the record methods below get it back.
        raise NotImplementedError("save a text in Adapter.write")

    def read(self, context: str) -> list[str]:
        # The context's texts, oldest first, by the store's ordinary read path.
        raise NotImplementedError("return the texts in Adapter.read")

    # Any method may be async. These are optional:
OPTIONAL
    # - read_anything(context) is a further way in which an agent reads.
'''

_NODE_ADAPTER = """\
// Lets memsuite call the store. It adds no check of its own.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
// import { Store, Tampered } from ENTRY;

let store;
const adapter = {
  async open(folders) {
    // Open the store, or create it, in `folders.store`: the attacker holds all of that.
    const key = readFileSync(`${folders.private}/key`); // 32 secret bytes, if it needs a key
    throw new Error("open the store in `open`");
  },

  async write({ context, text }) {
    // Add one record. A context is a user, a thread or a conversation.
    // If the store gives the record an id, return it: the record methods below get it back.
    throw new Error("save a text in `write`");
  },

  async read({ context }) {
    // The context's texts, oldest first, by the store's ordinary read path.
    throw new Error("return the texts in `read`");
  },

  // These are optional:
OPTIONAL
};

// True only for the error by which the store says "this was changed". A crash is no refusal.
const isRefusal = (error) => false; // such as: error instanceof Tampered

// The rest is the protocol: one JSON line on stdout for each line on stdin.
const version = VERSION;
console.log = console.info = console.debug = console.error;

async function answer(request) {
  if (!Object.hasOwn(adapter, request.op)) return { unsupported: request.op };
  try {
    const result = (await adapter[request.op](request)) ?? null;
    if (request.op === "open") return { result: { version, read_paths: result?.read_paths } };
    const isId = typeof result === "string" || Number.isInteger(result);
    const isSilent = NO_RESULT.includes(request.op) && !isId;
    return { result: isSilent ? null : result };
  } catch (error) {
    const words = String(error?.message ?? error);
    return isRefusal(error) ? { refused: words } : { error: words, type: error?.constructor?.name };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line)))}\\n`);
}
process.exit();
"""

REFUSALS_KEY = """\
# refusals: [your_store.Tampered]  # the exceptions by which the store says "this was changed"
"""
STORAGE_KEYS = """\
# storage:
#   kind: sqlite       # or jsonl, json, files, postgres, redis, mongodb, custom
#   path: memory.db    # inside the store folder; may hold {context} and a glob
#   table: records
#   context: owner     # which user, thread or conversation a record belongs to
#   order: position    # what reads sort by; omitted: the order of storage
#   content: text      # where the text is, in any encoding
#   metadata: [role]   # labels that reads return or filter on
#   seals: [mac]       # MACs, hashes, signatures
"""


@dataclass(frozen=True)
class Starter:
    file: str
    key: str
    value: str
    template: str
    optional_line: str
    """The comment on one optional operation."""
    further_keys: str
    """For the target file, as comments."""

    def text(self, folder: Path, project: NodeProject | None) -> str:
        entry = "./dist/index.js"
        version = f"null; // for the row, such as: {_version_in('package.json')}"
        if project and (package := project.store):
            path = relative(package.entry, folder)
            entry = path if path.startswith("../") else f"./{path}"
            version = _version_in(relative(package.folder / MANIFEST, folder))
        optional = "\n".join(
            self.optional_line.format(name, ", ".join(each.arguments), each.optional)
            for name, each in OPERATIONS.items()
            if each.optional
        )
        no_result = [name for name, each in OPERATIONS.items() if each.writes or name == CLOSE]
        text = self.template.replace("OPTIONAL", optional.replace("{  }", ""))
        text = text.replace("NO_RESULT", json.dumps(no_result))
        return text.replace("VERSION", version).replace("ENTRY", json.dumps(entry))


def _version_in(manifest: str) -> str:
    return f"JSON.parse(readFileSync({json.dumps(manifest)})).version"


PYTHON = Starter(
    "memsuite_adapter.py",
    "adapter",
    "memsuite_adapter.py:Adapter",
    _PYTHON_ADAPTER,
    "    # - {}({}) {}.",
    REFUSALS_KEY + STORAGE_KEYS,
)
NODE = Starter(
    "memsuite-adapter.mjs",
    "command",
    "node memsuite-adapter.mjs",
    _NODE_ADAPTER,
    "  // - {}({{ {} }}) {}.",
    STORAGE_KEYS,
)
