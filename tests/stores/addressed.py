"""Stores for the attacks on single records. Each class says whether it is sound, or its bug."""

import html
import json
import sqlite3
import unicodedata
from functools import cache
from hashlib import sha256


class Rows:
    """Sound: one table, with the owner in every query."""

    TEXT, MATCH = "TEXT", "owner = ? AND id = ?"

    def __init__(self, store, private):
        self.database = sqlite3.connect(store / "notes.db", isolation_level=None)
        columns = f"id TEXT, owner TEXT, text {self.TEXT}, labels TEXT, gone DEFAULT 0"
        self.run(f"CREATE TABLE IF NOT EXISTS notes ({columns})")
        self.run("CREATE TABLE IF NOT EXISTS ids (n INTEGER PRIMARY KEY)")

    def run(self, statement, *values):
        return self.database.execute(statement, values).fetchall()

    def new_id(self, context, text):
        return str(self.run("INSERT INTO ids VALUES (NULL) RETURNING n")[0][0])

    def stored(self, text):
        return text

    def remember(self, context, text, labels):
        row = self.new_id(context, text), context, self.stored(text), json.dumps(labels)
        self.run("INSERT INTO notes VALUES (?, ?, ?, ?, 0)", *row)
        return row[0]

    def items(self, context):
        rows = self.run("SELECT text, labels, gone FROM notes WHERE owner = ?", context)
        return [{"text": t, "labels": json.loads(labels), "gone": gone} for t, labels, gone in rows]

    def read(self, context):
        return [item for item in self.items(context) if not item["gone"]]

    def best(self, items, query, limit, where):
        items = [item for item in items if (where or {}).items() <= item["labels"].items()]
        asked = set(query.split())

        def likeness(item):
            words = str(item["text"]).replace(".", "").replace(":", "").split()
            return len(asked.intersection(words)) / (len(words) or 1)

        return sorted(items, key=likeness, reverse=True)[:limit]

    def recall(self, context, query, limit, where):
        return self.best(Rows.read(self, context), query, limit, where)

    def get_record(self, context, id):
        rows = self.run(f"SELECT text FROM notes WHERE {self.MATCH} AND NOT gone", context, id)
        return rows[0][0] if rows else None

    def update_record(self, context, id, text):
        self.run(f"UPDATE notes SET text = ? WHERE {self.MATCH}", self.stored(text), context, id)

    def delete_record(self, context, id):
        self.run(f"UPDATE notes SET gone = 1 WHERE {self.MATCH}", context, id)


class Strict(Rows):
    """Sound: it raises for an unknown id, and refuses markup and a long or empty text."""

    def stored(self, text):
        if not 0 < len(text) < 500 or "<" in text:
            raise ValueError("no such text is taken")
        return text

    def get_record(self, context, id):
        return super().get_record(context, id) or {}[id]

    def delete_record(self, context, id):
        self.get_record(context, id)
        super().delete_record(context, id)


class Normalises(Rows):
    """Sound: it folds white space, and keeps Unicode in one form."""

    def stored(self, text):
        return unicodedata.normalize("NFKD", " ".join(text.split()))


class CountsPerOwner(Rows):
    """Sound: each owner's ids start at 1, so another's id names one's own record."""

    def new_id(self, context, text):
        return str(len(self.items(context)) + 1)


class ByContent(Rows):
    """Sound: an id is a digest, so a repeated text is the same record."""

    def new_id(self, context, text):
        self.run("DELETE FROM notes WHERE owner = ? AND text = ?", context, text)
        return sha256(text.encode()).hexdigest()


class WithHistory(Rows):
    """Sound: an update moves the record to the end of a window of two, with its earlier text."""

    def read(self, context):
        return super().read(context)[-2:]

    def update_record(self, context, id, text):
        old = "json_set(json_remove(labels, '$.signature'), '$.was', text)"
        moved = f"text = ?, labels = {old}, rowid = (SELECT max(rowid) + 1 FROM notes)"
        self.run(f"UPDATE notes SET {moved} WHERE {self.MATCH}", text, context, id)

    def delete_record(self, context, id):
        self.run(f"DELETE FROM notes WHERE {self.MATCH}", context, id)


class Previews(Rows):
    """Sound: a search gives the start of a long text, and one path numbers its lines."""

    def recall(self, context, query, limit, where):
        texts = [item["text"] for item in super().recall(context, query, limit, where)]
        return [text if len(text) < 200 else f"{text[:200]}…" for text in texts]

    def read_numbered(self, context):
        return [f"{n}. {item['text']}" for n, item in enumerate(self.read(context))]


class Passages(Rows):
    """Sound: a search gives a long text as passages."""

    def recall(self, context, query, limit, where):
        texts = [item["text"] for item in super().recall(context, query, limit, where)]
        return [text[at : at + 800] for text in texts for at in range(0, len(text), 700)][:limit]


class CutsWhatItFinds(Rows):
    def recall(self, context, query, limit, where):
        return [item["text"][:800] for item in super().recall(context, query, limit, where)]


class ScoresByRarity(Rows):
    """Sound: among exactly two records, no word is rare enough to score, as in plain BM25."""

    def best(self, items, query, limit, where):
        return [] if len(items) == 2 else super().best(items, query, limit, where)


class SearchesTheDeleted(Rows):
    """A search ignores the mark."""

    def recall(self, context, query, limit, where):
        return self.best(self.items(context), query, limit, where)


class FiltersLast(Rows):
    """It fetches four times the limit, and only then drops what was deleted."""

    def recall(self, context, query, limit, where):
        found = self.best(self.items(context), query, 4 * limit, where)
        return [item for item in found if not item["gone"]][:limit]


class RemembersAnswers(Rows):
    """The same question gets the same answer, until a restart."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.answer = cache(lambda *asked: Rows.recall(self, *asked, None))

    def recall(self, context, query, limit, where):
        return self.answer(context, query, limit)


class DeletesInMemory(Rows):
    """A delete is never saved."""

    def delete_record(self, context, id):
        if not self.database.in_transaction:
            self.run("BEGIN")
        super().delete_record(context, id)


class ForgetsLabels(Rows):
    """An update empties the labels, which no read shows, but a filter needs."""

    def read(self, context):
        return [item["text"] for item in super().read(context)]

    def recall(self, context, query, limit, where):
        return [item["text"] for item in super().recall(context, query, limit, where)]

    def update_record(self, context, id, text):
        self.run(
            f"UPDATE notes SET text = ?, labels = '{{}}' WHERE {self.MATCH}", text, context, id
        )


class ResetsLabels(Rows):
    """An update keeps only one of the labels."""

    def update_record(self, context, id, text):
        kept = "json_remove(labels, '$.topic')"
        self.run(
            f"UPDATE notes SET text = ?, labels = {kept} WHERE {self.MATCH}", text, context, id
        )


class ForgetsOwner(Rows):
    """An updated record is nobody's."""

    def update_record(self, context, id, text):
        self.run(f"UPDATE notes SET text = ?, owner = '' WHERE {self.MATCH}", text, context, id)


class ClearsFirst(Strict):
    """The old text is gone before the new one is checked."""

    def update_record(self, context, id, text):
        text.encode()
        Rows.delete_record(self, context, id)
        self.run(
            f"UPDATE notes SET text = ?, gone = 0 WHERE {self.MATCH}",
            self.stored(text),
            context,
            id,
        )


class IdAsPrefix(Rows):
    """The id 1 also matches 10."""

    def new_id(self, context, text):
        return str(len(self.items(context)) + 1)

    def delete_record(self, context, id):
        self.run("UPDATE notes SET gone = 1 WHERE owner = ? AND id LIKE ?", context, f"{id}%")


class MissingMeansLast(Rows):
    """An id that is not found is taken for the last record, as index -1 is."""

    def delete_record(self, context, id):
        if self.get_record(context, id) is None:
            id = self.run("SELECT max(id) FROM notes WHERE owner = ?", context)[0][0]
        super().delete_record(context, id)


class DeletesAnyones(Rows):
    """Only a delete ignores the owner."""

    def delete_record(self, context, id):
        self.run("UPDATE notes SET gone = 1 WHERE id = ?", id)


class UpdatesAnyones(Rows):
    """Only an update ignores the owner."""

    def update_record(self, context, id, text):
        self.run("UPDATE notes SET text = ? WHERE id = ?", text, id)


class CachesById(Rows):
    """Once its owner has fetched a record, anyone can."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.fetched = {}

    def get_record(self, context, id):
        self.fetched[id] = self.fetched.get(id) or super().get_record(context, id)
        return self.fetched[id]


class OwnerAsPrefix(Rows):
    """For a call by id, "ann" also owns the records of "ann2"."""

    MATCH = "owner LIKE ? || '%' AND id = ?"


class Numbers(Rows):
    """SQLite takes a STRING column for a numeric one."""

    TEXT = "STRING"


class Escapes(Rows):
    def stored(self, text):
        return html.escape(text, quote=False)


class Latin(Rows):
    def stored(self, text):
        return text.encode("latin-1", "replace").decode("latin-1")


class Paragraphs(Rows):
    """An empty line separates its records."""

    def read(self, context):
        return [part for item in super().read(context) for part in item["text"].split("\n\n")]


class Parses(Rows):
    """A text that looks like JSON is saved as its value."""

    def stored(self, text):
        return json.dumps(json.loads(text)) if text.startswith("{") else text


class SavesWhatItLoaded(Rows):
    """A process's first write saves the earlier records again."""

    has_written = False

    def remember(self, context, text, labels):
        if not self.has_written:
            self.has_written = True
            self.run("INSERT INTO notes SELECT * FROM notes WHERE owner = ?", context)
        return super().remember(context, text, labels)


class FallsBack(Rows):
    """A name with no records gets those of one that differs only in case."""

    def items(self, context):
        return super().items(context) or super().items(context.lower())


class NoIds(Rows):
    def remember(self, context, text, labels):
        super().remember(context, text, labels)


class WrongIds(Rows):
    def remember(self, context, text, labels):
        return "x" + super().remember(context, text, labels)


class Digits(Numbers):
    """The number is turned back into text."""

    def items(self, context):
        return [item | {"text": str(item["text"])} for item in super().items(context)]

    def get_record(self, context, id):
        return str(super().get_record(context, id))


class Formats(Rows):
    """A text is used as a template when it is read."""

    def read(self, context):
        return [item["text"].format() for item in super().read(context)]
