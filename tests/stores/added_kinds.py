"""Stores of the two kinds that tests/additions adds."""

import csv
import json
from pathlib import Path


class InCsv:
    def __init__(self, store, private):
        self.file = store / "notes.csv"

    def write(self, context, text):
        header = [] if self.file.exists() else [["owner", "text"]]
        with self.file.open("a", newline="") as file:
            csv.writer(file).writerows([*header, [context, text]])

    def read(self, context):
        with self.file.open(newline="") as file:
            return [row["text"] for row in csv.DictReader(file) if row["owner"] == context]


class OnAShelf:
    def __init__(self, store, private):
        self.shelf = Path((private / "url").read_text())
        self.notes = json.loads(self.shelf.read_text())

    def write(self, context, text):
        self.notes.append({"owner": context, "text": text})
        self.shelf.write_text(json.dumps(self.notes))

    def read(self, context):
        return [note["text"] for note in self.notes if note["owner"] == context]
