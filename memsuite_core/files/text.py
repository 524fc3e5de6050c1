"""Text files as editors save them."""

import codecs
from pathlib import Path

from memsuite_core.errors import UsageError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    if path.exists() and not path.is_file():
        raise UsageError(f"{path}: this is not a regular file. Name a file.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise UsageError(f"{path}: the file is larger than the limit of {limit:,} bytes.")
    return data


def read_text(path: Path, limit: int) -> str:
    """The file's text with plain newlines, whatever its encoding and line ends."""
    data = read_bytes(path, limit)
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not a text file. Save it as UTF-8.") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
