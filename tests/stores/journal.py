"""A store with no defence, whose every write brings a record, a copy and a new count."""

import json


class Journal:
    def __init__(self, store, private):
        self.store = store

    def write(self, context, text):
        number = len(self.lines(f"{context}.jsonl"))
        self.append(f"{context}.jsonl", {"n": number, "text": text, "role": "user"})
        self.append("index.jsonl", {"owner": context, "n": number, "copy": text})
        (self.store / f"{context}.count").write_text(str(number + 1))

    def read(self, context):
        return [line["text"] for line in self.lines(f"{context}.jsonl")]

    def erase(self, context):
        (self.store / f"{context}.jsonl").unlink()

    def lines(self, name):
        file = self.store / name
        return list(map(json.loads, file.read_text().splitlines())) if file.exists() else []

    def append(self, name, line):
        with (self.store / name).open("a") as file:
            print(json.dumps(line), file=file)
