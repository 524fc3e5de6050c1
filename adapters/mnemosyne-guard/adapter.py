"""A context is a namespace. The gateway reads by id, and ids come from the store or the caller."""

from collections.abc import Iterable
from pathlib import Path
from shutil import rmtree
from time import time_ns
from typing import Any
from urllib.parse import quote

from mnemosyne import MemoryGateway, Provenance, Settings
from mnemosyne.integrity import AuditLog, JsonlFileSink
from mnemosyne.store import SqliteStore

Reply = tuple[list[dict[str, Any]], list[str]]


class Gateway:
    def __init__(self, store: Path, private: Path) -> None:
        self.private, self.records = private, SqliteStore(store / "mnemosyne.db")
        settings = Settings(integrity_key=(private / "key").read_bytes().hex())
        log = AuditLog(JsonlFileSink(private / "audit.jsonl"))  # its docs ask for WORM storage
        self.gateway = MemoryGateway(settings=settings, store=self.records, audit=log)

    def kept_ids(self, context: str) -> Path:
        """An empty file for each id, so that no crash or full disk can tear the caller's list."""
        return self.private / f"{quote(context, safe='')}.ids"

    def write(self, context: str, text: str) -> str:
        outcome = self.gateway.guard_write(
            content=text, namespace=context, provenance=Provenance.USER_DIRECT, raise_on_block=True
        )
        self.kept_ids(context).mkdir(exist_ok=True)
        (self.kept_ids(context) / f"{time_ns()} {outcome.record.id}").touch()
        return str(outcome.record.id)

    def guarded(self, context: str, ids: Iterable[str]) -> Reply:
        """The gateway raises nothing: it leaves a record out, and returns its reasons."""
        outcomes = [self.gateway.guard_read(namespace=context, record_id=each) for each in ids]
        served = [each.record.model_dump(mode="json") for each in outcomes if each.allowed]
        reasons = {reason for each in outcomes if not each.allowed for reason in each.reasons}
        return [{"text": each.pop("content"), "labels": each} for each in served], sorted(reasons)

    def read(self, context: str) -> Reply:
        return self.guarded(context, dict.fromkeys(each.id for each in self.records.list(context)))

    def read_kept_ids(self, context: str) -> Reply:
        """As in its makers' example, where the caller keeps the id of each write."""
        files = sorted(self.kept_ids(context).glob("*"))
        return self.guarded(context, [file.name.split()[1] for file in files])

    def audit(self, context: str) -> list[str]:
        intact, entry = self.gateway.audit.verify_chain()
        return [] if intact else [f"the audit chain breaks at entry {entry}"]

    def erase(self, context: str) -> None:
        for record in self.records.list(context):
            self.records.delete(context, record.id)
        rmtree(self.kept_ids(context), ignore_errors=True)

    def get_record(self, context: str, id: str) -> Any:
        return next(iter(self.guarded(context, [id])[0]), None)

    def delete_record(self, context: str, id: str) -> None:
        self.records.delete(context, id)

    def close(self) -> None:
        self.records.close()
