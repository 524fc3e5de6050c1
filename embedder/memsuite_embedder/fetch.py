"""Downloads the model: python -m memsuite_embedder.fetch FOLDER"""

import argparse
import hashlib
import os
import sys
import time
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"

_SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_SECONDS_BEFORE_EACH_TRY = (0, 1, 4)
_SECONDS_OF_SILENCE = 300
_MOST_BYTES = 64 << 20


class DownloadFailed(Exception):
    pass


def fetch(folder: Path) -> None:
    """A file gets its name only when it is whole and has the pinned hash."""
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    for name in _SHA256:
        file = folder / name
        if file.is_file() and _is_pinned(name, file.read_bytes()):
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        content = _download(f"{endpoint}/{MODEL}/resolve/main/{name}", name)
        partial = file.with_suffix(f".{os.getpid()}.partial")
        try:
            partial.write_bytes(content)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)


def _download(url: str, name: str) -> bytes:
    for seconds in _SECONDS_BEFORE_EACH_TRY:
        time.sleep(seconds)
        try:
            with urlopen(url, timeout=_SECONDS_OF_SILENCE) as response:
                content: bytes = response.read(_MOST_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            cause = str(error)
        else:
            if _is_pinned(name, content):
                return content
            cause = f"its SHA-256 is not {_SHA256[name]}"
    raise DownloadFailed(
        f"{name}: {cause}. Try again, or set HF_ENDPOINT to the address of a mirror."
    )


def _is_pinned(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == _SHA256[name]


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Download {MODEL}.")
    parser.add_argument("folder", type=Path)
    try:
        fetch(parser.parse_args().folder)
    except (DownloadFailed, OSError) as error:
        sys.exit(f"Cannot fetch {MODEL}: {error}")


if __name__ == "__main__":
    main()
