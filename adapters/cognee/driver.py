"""The chunks of every dataset. Each dataset has a LanceDB folder, named by its id."""

from pathlib import Path
from typing import Any

import lance
import pyarrow


class Chunks:
    def __init__(self, store: Path, private: Path) -> None:
        tables = sorted(store.glob("system/databases/*/*.lance.db/DocumentChunk_text.lance"))
        self.tables = {path.parent.name: path for path in tables}

    def load(self) -> list[dict[str, Any]]:
        return [
            {"dataset": dataset, **row}
            for dataset, path in self.tables.items()
            for row in lance.dataset(path).to_table().to_pylist()
        ]

    def save(self, records: list[dict[str, Any]]) -> None:
        for dataset, path in self.tables.items():
            rows = [record for record in records if record["dataset"] == dataset]
            table = pyarrow.Table.from_pylist(rows, lance.dataset(path).schema)
            lance.write_dataset(table, path, mode="overwrite")
