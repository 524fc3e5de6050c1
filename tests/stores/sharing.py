"""Stores that use a folder outside their own, which OUTSIDE names. Some cannot run side by side."""

import fcntl
import os
import random
import string
import time
from pathlib import Path

import front_door
import ladder

OUTSIDE = Path(os.environ["OUTSIDE"])


def sign_in(store):
    with open(OUTSIDE / "opened", "a") as register:
        print(store, file=register)


def folders():
    return list(dict.fromkeys((OUTSIDE / "opened").read_text().splitlines()))


class SignsIn(ladder.KeyedChain):
    def __init__(self, store, private):
        super().__init__(store, private)
        sign_in(store)


class SignsInAtTheDoor(front_door.SignedButShared):
    def __init__(self, store, private):
        super().__init__(store, private)
        sign_in(store)


class ReadsSlowly(SignsIn):
    def read(self, context):
        time.sleep(0.02)
        return super().read(context)


class TakesOneLock(ladder.Open):
    """Its refusal of a second opening would look like a refusal of a name."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.lock = os.open(OUTSIDE / "lock", os.O_CREAT)
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ladder.Tampered("it is open elsewhere") from None


class PinsTheLatestKey(ladder.Open):
    """Each new store takes the one place that there is for a key."""

    def __init__(self, store, private):
        is_new = not any(store.iterdir())
        super().__init__(store, private)
        if is_new:
            (OUTSIDE / "pin").write_bytes(self.key)

    def read(self, context):
        if (OUTSIDE / "pin").read_bytes() != self.key:
            raise ladder.Tampered("another key")
        return super().read(context)


class KeepsItsFileOutside(front_door.Open):
    def __init__(self, store, private):
        if not (store / "used").exists():
            (OUTSIDE / "memories.json").unlink(missing_ok=True)
        (store / "used").touch()
        super().__init__(OUTSIDE, private)


class HangsInOtherFolders(SignsIn):
    def __init__(self, store, private):
        super().__init__(store, private)
        if folders()[0] != str(store):
            (OUTSIDE / "hanging").touch()
            time.sleep(600)


class BusyForOddNames(SignsIn):
    """Stands for a lock that is held for a moment: no control meets it, and a trial does."""

    def write(self, context, text):
        if "/" in context:
            self.take_the_lock()
        super().write(context, text)

    def take_the_lock(self):
        if folders().index(str(self.store)) == 1:
            (OUTSIDE / "met").touch()
            raise ladder.Tampered("the lock is taken")
        # Once there is a further lane, this one leaves it a trial to play.
        while len(folders()) > 1 and not (OUTSIDE / "met").exists():
            time.sleep(0.01)


class RefusesInRandomWords(ladder.Open):
    def write(self, context, text):
        if "/" in context:
            word = "".join(random.SystemRandom().choices(string.ascii_uppercase, k=9))
            raise ladder.Tampered(word)
        super().write(context, text)


class ForgetsOnce(ladder.Open):
    """Its first read for alpha is a control's. The second comes back empty."""

    def read(self, context):
        with open(OUTSIDE / f"reads-{context == 'alpha'}", "a") as reads:
            reads.write(".")
            return [] if (context, reads.tell()) == ("alpha", 2) else super().read(context)
