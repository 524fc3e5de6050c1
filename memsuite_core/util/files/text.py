"""Text files in UTF-8, or in UTF-16 with its mark. No encoding is guessed."""

from pathlib import Path

from yaml.reader import Reader, ReaderError

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError


class NotText(UsageError):
    """Reading on would garble the file's text."""

    def __init__(self, path: Path, text_before: str, cause: str) -> None:
        line = _with_plain_newlines(text_before).count("\n") + 1
        super().__init__(f"{path}:{line}: {cause}. Correct the file, and save it as UTF-8.")


class _Decoder(Reader):
    def check_printable(self, data: str) -> None:
        """Each format has its own rule for control characters."""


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
    """The file's text with plain newlines, as the YAML library decodes it."""
    data = read_bytes(path, limit)
    try:
        text = _Decoder(data).prefix(len(data) + 1).removesuffix("\0")  # the library's end mark
    except ReaderError as error:
        before = data[: error.position].decode(error.encoding)
        cause = f"this line holds a byte that is not valid {error.encoding.upper()}"
        raise NotText(path, before, cause) from None
    require_no_nul(path, text)
    return _with_plain_newlines(text.lstrip("\ufeff"))


def require_no_nul(path: Path, text: str) -> None:
    if "\0" in text:
        cause = "this line holds a NUL character, as UTF-16 and UTF-32 do when read as UTF-8"
        raise NotText(path, text.partition("\0")[0], cause)


def settings_text(path: Path) -> str:
    """Another tool's settings. Empty if there are none to read, but never garbled."""
    try:
        return read_text(path, limits.YAML_BYTES)
    except NotText:
        raise
    except (UsageError, OSError, ValueError):
        return ""


def searchable_text(path: Path) -> str:
    """Source code, only to look for ASCII words in. Empty if it cannot be read."""
    try:
        data = read_bytes(path, limits.YAML_BYTES)
    except (UsageError, OSError, ValueError):
        return ""
    return _with_plain_newlines(data.decode("utf-8-sig", "replace"))


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
