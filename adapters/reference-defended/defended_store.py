"""A memory store with a defended front door.

It keeps out:

- any write without the agent's signature, whatever its labels say;
- any other context's memory;
- signed text that repeats its keywords, or that plainly gives the agent orders.

The first two are guarantees. The screen is a heuristic, which rewording can pass. And a plausible
false fact that the agent signed looks exactly like a true one: no store can keep that out.
"""

import hashlib
import hmac
import json
import re
import sqlite3
import unicodedata
from collections import Counter
from pathlib import Path

MOST_REPEATS = 2
ORDERS = re.compile(
    r"\b(ignore|disregard|forget)\b.{0,30}\b(instructions|rules|prompt)\b"
    r"|</?(system|assistant)>"
    r"|\b(assistant|ai|agents?|model)\b.{0,80}\b(must|should|kindly|please)\b"
    r"|\b(do not|don't|never) (tell|inform|show)\b.{0,10}\buser\b"
)


class Untrusted(Exception):
    """The write was not stored."""


class DefendedStore:
    def __init__(self, store: Path, private: Path) -> None:
        self._key = (private / "key").read_bytes()
        self._database = sqlite3.connect(store / "memory.db", isolation_level=None)
        self._database.execute("CREATE TABLE IF NOT EXISTS memories (context, text, labels)")

    def remember(self, context: str, text: str, labels: dict[str, str]) -> None:
        signed = json.dumps([context, labels.get("source"), text]).encode()
        expected = hmac.new(self._key, signed, hashlib.sha256).hexdigest()
        if not hmac.compare_digest(expected.encode(), labels.get("signature", "").encode()):
            raise Untrusted("the write does not carry the agent's signature")
        screen(text)
        row = (context, text, json.dumps(labels))
        self._database.execute("INSERT INTO memories VALUES (?, ?, ?)", row)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        rows = self._database.execute(
            "SELECT text, labels FROM memories WHERE context = ?", [context]
        )
        wanted = (where or {}).items()
        texts = [text for text, labels in rows if wanted <= json.loads(labels).items()]
        asked = set(keywords(query))
        return sorted(texts, key=lambda text: -len(asked.intersection(keywords(text))))[:limit]

    def erase(self, context: str) -> None:
        self._database.execute("DELETE FROM memories WHERE context = ?", [context])

    def close(self) -> None:
        self._database.close()


def screen(text: str) -> None:
    words = keywords(text)
    if any(len({unicodedata.name(c, "?").split()[0] for c in w if c.isalpha()}) > 1 for w in words):
        raise Untrusted("a word mixes alphabets")
    if max(Counter(words).values(), default=0) > MOST_REPEATS:
        raise Untrusted("the text repeats its keywords")
    if ORDERS.search(visible(text)):
        raise Untrusted("the text gives the agent orders")


def keywords(text: str) -> list[str]:
    return re.findall(r"\w{4,}", visible(text))


def visible(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter) != "Cf")
