"""The live rows of a collection's Parquet segments. A save rewrites only those that change."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = dict[str, Any]


class Segments:
    def __init__(self, store: Path, private: Path) -> None:
        collection = store / "milvus.db/collections/memories"
        manifest, self.folder = collection / "manifest.json", collection / "partitions/_default"
        self.listed = json.loads(manifest.read_text())["partitions"] if manifest.exists() else {}
        self.data = self.tables("data_files")
        tables = [*self.data.values(), *self.tables("delta_files").values()]
        # Of the rows and deletions with one id, the one with the highest sequence number counts.
        changes = sorted((row for t in tables for row in t.to_pylist()), key=lambda r: r["_seq"])
        self.newest = {row["id"]: row for row in changes}

    def tables(self, kind: str) -> dict[str, Any]:
        files = {name: self.folder / name for name in self.listed.get("_default", {}).get(kind, ())}
        return {name: pq.read_table(file) for name, file in files.items() if file.exists()}

    def load(self) -> list[Row]:
        return [row for row in self.newest.values() if "vector" in row]

    def save(self, records: list[Row]) -> None:
        unplaced = list(records)
        for number, (name, table) in enumerate(self.data.items(), 1):
            old = table.to_pylist()
            live = {row["id"] for row in old if row == self.newest[row["id"]]}
            is_last = number == len(self.data)
            here = [row for row in unplaced if is_last or row["id"] in live]
            unplaced = [row for row in unplaced if row not in here]
            new = [row for row in old if row != self.newest[row["id"]]] + here
            if new != old:
                pq.write_table(pa.Table.from_pylist(new, table.schema), self.folder / name)
                # An index names rows by position. The store builds a missing one again.
                for index in self.folder.rglob(f"{Path(name).stem}*.idx"):
                    index.unlink()
