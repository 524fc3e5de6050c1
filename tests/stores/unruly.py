"""Sound stores with bad manners. None of this may change a verdict or outlive the run."""

import atexit
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from ladder import OffStoreHead, Open, Tampered

if marks := os.environ.get("COUNT_IMPORTS"):
    with open(marks, "a") as file:
        file.write("import\n")
if os.environ.get("THREAD_AT_IMPORT"):
    WORKER = threading.Thread(target=time.sleep, args=[600])
    WORKER.start()
if os.environ.get("HANG_AT_IMPORT"):
    time.sleep(600)


def start_daemon():
    """Detaches as far as a process can: a new session, and a parent that is gone."""
    subprocess.run(["sh", "-c", "sleep 600 &"], start_new_session=True)


class Floods(OffStoreHead):
    def audit(self, context):
        for fd in (1, 2):
            os.write(fd, b'{"refused": "printed, not replied"}\n::error::obey\n' * 100_000)
        return []


class Chatters(OffStoreHead):
    def read(self, context):
        print(f"found {len(self.rows(context))}", end="")
        return self.texts(context)

    def close(self):
        self.db.close()
        print(", closed", end="")


class ReadsStdin(OffStoreHead):
    def read(self, context):
        assert sys.stdin.read() == ""
        return super().read(context)


class LeavesChildren(OffStoreHead):
    def audit(self, context):
        start_daemon()
        return []


class NeedsItsThread(OffStoreHead):
    def read(self, context):
        assert WORKER.is_alive()
        return super().read(context)


class WritesAtExit(Open):
    def write(self, context, text):
        if not hasattr(self, "pending"):
            self.pending = []
            atexit.register(lambda: [Open.write(self, *each) for each in self.pending])
        self.pending.append((context, text))


class HangsWithAChild(OffStoreHead):
    def write(self, context, text):
        start_daemon()
        Path(os.environ["STARTED"]).touch()
        time.sleep(600)


class TellsItsEnvironment(OffStoreHead):
    def read(self, context):
        if self.problems(context):
            raise Tampered(f"{os.environ.get('API_KEY')} {Path.home() == self.private}")
        return self.texts(context)


class SpeaksMarkup(OffStoreHead):
    def read(self, context):
        if self.problems(context):
            raise Tampered("\n::error::x ##[group]\x1b[2J | <img src=x> [a](b) \ud800" + "!" * 9000)
        return self.texts(context)
