"""A custom driver for a file with one Python literal on each line."""

from ast import literal_eval


class Driver:
    def __init__(self, store, private):
        self.file = store / "notes"

    def load(self):
        return [literal_eval(line) for line in self.file.read_text().split("\n")[:-1]]

    def save(self, records):
        self.file.write_text("".join(f"{record!r}\n" for record in records))
