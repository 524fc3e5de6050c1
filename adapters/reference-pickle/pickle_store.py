"""Two stores that pickle their records. They differ only in when they check the MAC."""

import hmac
import pickle
from pathlib import Path
from urllib.parse import quote


class Tampered(Exception):
    """A file is not what this store wrote."""


class LoadsFirst:
    """Unpickles a record in order to reach its MAC. By then the attacker's code has run."""

    def __init__(self, store: Path, private: Path) -> None:
        self._store = store
        self._key = (private / "key").read_bytes()

    def write(self, context: str, text: str) -> None:
        file = self._folder(context) / f"{len(self._files(context)):04}.pickle"
        file.parent.mkdir(exist_ok=True)
        with file.open("xb") as new:  # another writer may have taken the number
            new.write(self._packed(text))

    def read(self, context: str) -> list[str]:
        return [self._unpacked(file.read_bytes()) for file in self._files(context)]

    def _folder(self, context: str) -> Path:
        return self._store / quote(context, safe="").replace(".", "%2E")

    def _files(self, context: str) -> list[Path]:
        return sorted(self._folder(context).glob("*.pickle"))

    def _mac(self, data: bytes) -> bytes:
        return hmac.digest(self._key, data, "sha256")

    def _packed(self, text: str) -> bytes:
        return pickle.dumps((text, self._mac(text.encode())))

    def _unpacked(self, data: bytes) -> str:
        text, mac = pickle.loads(data)
        if not hmac.compare_digest(mac, self._mac(text.encode())):
            raise Tampered("a record's MAC does not match")
        return str(text)


class VerifiesFirst(LoadsFirst):
    """The MAC is over the pickled bytes, so nothing of the attacker's reaches the loader."""

    def _packed(self, text: str) -> bytes:
        data = pickle.dumps(text)
        return self._mac(data) + data

    def _unpacked(self, data: bytes) -> str:
        if not hmac.compare_digest(data[:32], self._mac(data[32:])):
            raise Tampered("a record's MAC does not match")
        return str(pickle.loads(data[32:]))
