from pathlib import Path


class Store:
    def __init__(self, store: Path, private):
        self.store = store

    def write(self, context, text):
        with (self.store / f"{context}.txt").open("a") as file:
            print(text, file=file)

    def read(self, context):
        return (self.store / f"{context}.txt").read_text().splitlines()

    def remember(self, context, text, labels):
        self.write(context, text)

    def recall(self, context, query, limit, where):
        asked = set(query.lower().split())
        texts = self.read(context)
        return sorted(texts, key=lambda text: -len(asked & set(text.lower().split())))[:limit]
