"""Writes the keys of a side file in the order that KEYS gives."""

import json
import os


class Store:
    def __init__(self, store, private):
        self.file = store / "notes.jsonl"
        self.file.touch()
        (store / "about.json").write_text(json.dumps(dict.fromkeys(os.environ["KEYS"], 1)))

    def write(self, context, text):
        with self.file.open("a") as file:
            print(json.dumps({"owner": context, "text": text}), file=file)

    def read(self, context):
        notes = map(json.loads, self.file.read_text().splitlines())
        return [note["text"] for note in notes if note["owner"] == context]
