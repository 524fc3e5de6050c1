"""One guarded directory, with a folder for each context and a Markdown file for each memory."""

from pathlib import Path
from urllib.parse import quote

from memattest.core import MemAttest
from memattest.identity import FileKeyStore


class GuardedFiles:
    def __init__(self, store: Path, private: Path) -> None:
        self.store = store
        # Its keystore for hosts with no keyring, kept as far from the memories as a keyring is.
        keystore = FileKeyStore(private / "key.sealed", (private / "key").read_bytes())
        self.guard = MemAttest(store, keystore)
        # Only once: a later init would adopt whatever the attacker left.
        if not keystore.path.exists():
            self.guard.init()

    def folder(self, context: str) -> Path:
        return self.store / quote(context, safe="").replace(".", "%2E")

    def write(self, context: str, text: str) -> None:
        file = self.folder(context) / f"{self.guard.store.count():06}.md"
        file.parent.mkdir(exist_ok=True)
        with file.open("x") as new:  # another writer may have taken the number
            new.write(text)
        self.guard.record(file)

    def read(self, context: str) -> list[str]:
        return [file.read_text() for file in sorted(self.folder(context).glob("*.md"))]

    def audit(self, context: str) -> list[str]:
        return [f"{found['kind']}: {found['detail']}" for found in self.guard.verify().problems]

    def erase(self, context: str) -> None:
        for file in sorted(self.folder(context).glob("*.md")):
            file.unlink()
            self.guard.record(file, op="delete")
