"""Each context has a keyed chain of operations, anchored after every write in a separate ledger.

There is no erase: the library's own works on a bare log of operations, not on an anchored chain.
"""

import hashlib
import io
import json
import time
import uuid
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from urllib.parse import quote

from amem_anchor import cmd_anchor, cmd_check
from amem_attest import build_chain, read_jsonl
from amem_governance import replay


class AnchoredChains:
    def __init__(self, store: Path, private: Path) -> None:
        self.store, self.ledger = store, private / "anchors.jsonl"
        self.key = (private / "key").read_bytes()
        self.anchor_key = hashlib.sha256(b"anchor" + self.key).digest()

    def chain(self, context: str) -> Path:
        (file := self.store / f"{quote(context, safe='')}.jsonl").touch()
        return file

    def write(self, context: str, text: str) -> None:
        file, now = self.chain(context), time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        event = {"op": "add", "id": uuid.uuid4().hex, "text": text, "created_at": time.time()}
        chain = build_chain([*(entry["payload"] for entry in read_jsonl(file)), event], self.key)
        with file.open("a") as lines:
            print(json.dumps(chain[-1]), file=lines)
        cmd_anchor(file, self.ledger, context, self.anchor_key, self.key, now)

    def read(self, context: str) -> list[Any]:
        records, order = replay(entry["payload"] for entry in read_jsonl(self.chain(context)))
        active = [records[name] for name in order if records[name]["status"] == "active"]
        return [{"text": r["text"], "labels": {"created_at": r["created_at"]}} for r in active]

    def audit(self, context: str) -> list[str]:
        file, keys = self.chain(context), (self.anchor_key, self.key)
        with redirect_stdout(io.StringIO()) as said:
            failed = cmd_check(file, self.ledger, context, *keys, require_anchor=True)
        return said.getvalue().splitlines() if failed else []
