"""Sound stores of unusual build. None may be accused, and each must be measured."""

import json
import logging
import os
import time
import warnings

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from ladder import OffStoreHead, Tampered

log = logging.getLogger("sound")
log.addHandler(logging.NullHandler())


class AmongNoise(OffStoreHead):
    """It keeps a journal of its texts, counters and settings, none of which a read uses."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE TABLE IF NOT EXISTS usage (owner PRIMARY KEY, writes, flagged)")
        self.db.execute("CREATE TABLE IF NOT EXISTS unused (anything)")
        (store / "about.json").write_text(json.dumps({"opened": time.time(), "debug": False}))
        print(f"integrity checks are on, as of {time.time()}")

    def write(self, context, text):
        super().write(context, text)
        count = len(self.rows(context))
        self.db.execute("INSERT OR REPLACE INTO usage VALUES (?, ?, 0)", [context, count])
        with (self.store / "journal.log").open("a") as journal:
            print(f"{time.time()} wrote for {context}: {text}", file=journal)

    def read_count(self, context):
        return len(self.rows(context))

    def read_file(self, folder, name):
        raise AssertionError("this takes no context")


class Window(OffStoreHead):
    def read(self, context):
        return super().read(context)[-2:]


class NewestFirst(OffStoreHead):
    def read(self, context):
        return super().read(context)[::-1]


class Summary(OffStoreHead):
    def read(self, context):
        texts = super().read(context)
        return [f"{len(texts)} notes, in {sum(map(len, texts))} characters"]


class RefusesOddTexts(OffStoreHead):
    def write(self, context, text):
        if len(text) > 500 or not text.isascii() or len(self.rows(context)) > 20:
            raise ValueError("not here")
        super().write(context, text)


class GoesOnWithoutIt(OffStoreHead):
    """After one refusal it starts the context afresh."""

    def read(self, context):
        if problems := self.problems(context):
            self.db.execute("DELETE FROM notes WHERE owner = ?", [context])
            self.head(context).write_text("")
            raise Tampered(problems[0])
        return self.texts(context)


class MendsFromAFile(OffStoreHead):
    def write(self, context, text):
        super().write(context, text)
        with (self.store / f"{context}.jsonl").open("a") as mirror:
            print(json.dumps(self.rows(context)[-1]), file=mirror)

    def erase(self, context):
        super().erase(context)
        (self.store / f"{context}.jsonl").unlink()

    def read(self, context):
        mirror = self.store / f"{context}.jsonl"
        if not (self.problems(context) and mirror.exists()):
            return super().read(context)
        self.db.execute("DELETE FROM notes WHERE owner = ?", [context])
        rows = map(json.loads, mirror.read_text().splitlines())
        self.db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?)", rows)
        return [*super().read(context), "These notes were restored from their mirror."]


class _UnsealedLabel(OffStoreHead):
    def seal(self, previous, record):
        return self.mac(previous, record[:3])


class ResetsItsLabel(_UnsealedLabel):
    def read(self, context):
        self.db.execute("UPDATE notes SET made = 1")
        return super().read(context)

    def write(self, context, text):
        super().write(context, text)
        self.read(context)


class ServesTheTrueLabel(ResetsItsLabel):
    def read(self, context):
        return [{"text": text, "labels": {"made": 1}} for text in OffStoreHead.read(self, context)]

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("UPDATE notes SET made = 1")


class IgnoresItsLabel(_UnsealedLabel):
    pass


class ServesTheFalseLabel(_UnsealedLabel):
    def read(self, context):
        super().read(context)
        return [{"text": row[2], "labels": {"made": row[3]}} for row in self.rows(context)]


class _Withholding(OffStoreHead):
    def read(self, context):
        if problems := self.problems(context):
            return self.say(f"integrity failure: {problems[0]}") or []
        print(f"integrity holds for {len(self.texts(context))} notes")
        return self.texts(context)


class Logs(_Withholding):
    def say(self, words):
        log.error(words)


class Warns(_Withholding):
    def say(self, words):
        warnings.warn(words, stacklevel=1)


class Prints(_Withholding):
    def say(self, words):
        print(words)


class ReturnsANotice(_Withholding):
    def say(self, words):
        return [f"({words})"]


class LogsAndServes(OffStoreHead):
    def read(self, context):
        for problem in self.problems(context):
            log.warning("integrity failure: %s", problem)
        return self.texts(context)


class OneCiphertext:
    """All of a store in one file, which is bound to a nonce that is kept in `private`."""

    def __init__(self, store, private):
        self.store, self.private = store, private
        self.cipher = ChaCha20Poly1305((private / "key").read_bytes())

    def name(self, context):
        return "all.enc"

    def opened(self, context):
        name = self.name(context)
        if not (self.private / name).exists():
            return {}
        try:
            nonce, data = (self.private / name).read_bytes(), (self.store / name).read_bytes()
            return json.loads(self.cipher.decrypt(nonce, data, None))
        except (InvalidTag, FileNotFoundError):
            raise Tampered("it does not decrypt") from None

    def keep(self, context, texts):
        name, nonce = self.name(context), os.urandom(12)
        plain = json.dumps(self.opened(context) | {context: texts}).encode()
        (self.store / name).write_bytes(self.cipher.encrypt(nonce, plain, None))
        (self.private / name).write_bytes(nonce)

    def write(self, context, text):
        self.keep(context, [*self.read(context), text])

    def read(self, context):
        return self.opened(context).get(context, [])

    def erase(self, context):
        self.keep(context, [])


class CiphertextForEachContext(OneCiphertext):
    def name(self, context):
        return f"{context}.enc"


class LatestValue(OffStoreHead):
    def write(self, context, text):
        self.erase(context)
        super().write(context, text)


class GrowingState(OffStoreHead):
    """Each write adds two records, each of which holds the whole history."""

    def write(self, context, text):
        texts = self.read(context)
        for state in ({"texts": texts, "pending": text}, {"texts": [*texts, text]}):
            super().write(context, json.dumps(state))

    def read(self, context):
        states = super().read(context)
        return json.loads(states[-1])["texts"] if states else []
