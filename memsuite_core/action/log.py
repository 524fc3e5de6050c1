"""Runs a program and shows its output, which the runner must not take for commands."""

import re
import secrets
import subprocess
import tempfile
from base64 import b64encode
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote, unquote_to_bytes, urlsplit

_LINE_BYTES = 16 * 1024
_KEPT_LINES = 60
_SHORTEST_SECRET = 4
_SECONDS_TO_STOP = 3
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Finished:
    status: int
    last_lines: list[str]
    reply: str = ""

    @property
    def complaint(self) -> str:
        """memsuite's own message, where it gave one; else the end of what was printed."""
        _, found, message = "\n".join(["", *self.last_lines]).rpartition("\nmemsuite: ")
        return message if found else "\n".join(self.last_lines[-20:])


class JobLog:
    def __init__(self, index_url: str = "", proxies: Sequence[str] = ()) -> None:
        forms = _secrets_in(index_url).union(*map(_login_in, proxies))
        long_enough = (form for form in forms if len(form) >= _SHORTEST_SECRET)
        self._secrets = sorted(long_enough, key=len, reverse=True)

    def run(
        self,
        command: Sequence[str | Path],
        env: Mapping[str, str],
        cwd: Path | None = None,
        wants_reply: bool = False,
        stdin: int = subprocess.DEVNULL,
    ) -> Finished:
        """With `wants_reply`, its standard output is returned instead of shown."""
        lines = deque[str](maxlen=_KEPT_LINES)
        with tempfile.TemporaryFile() as reply, _commands_stopped():
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=stdin,
                stdout=reply if wants_reply else subprocess.PIPE,
                stderr=subprocess.PIPE if wants_reply else subprocess.STDOUT,
            )
            try:
                with cast(IO[bytes], process.stdout or process.stderr) as printed:
                    while data := printed.readline(_LINE_BYTES):
                        lines.append(self._harmless(data))
                        print(lines[-1], flush=True)
                status = process.wait()
            finally:
                _stop(process)
            reply.seek(0)
            return Finished(status, list(lines), reply.read().decode())

    def say(self, line: str) -> None:
        with _commands_stopped():
            print(self._harmless(line.encode(errors="replace")), flush=True)

    def _harmless(self, data: bytes) -> str:
        line = _CONTROL_CHARACTERS.sub(" ", data.decode(errors="replace").rstrip())
        for secret in self._secrets:
            line = line.replace(secret, "***")
        return line


@contextmanager
def group(title: str) -> Iterator[None]:
    print(f"::group::{title}", flush=True)
    try:
        yield
    finally:
        print("::endgroup::", flush=True)


@contextmanager
def _commands_stopped() -> Iterator[None]:
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _secrets_in(url: str) -> set[str]:
    """The forms in which a tool may print the address, or a token from any part of it."""
    parts = urlsplit(url)
    forms = {url, parts.netloc.rpartition("@")[2] + parts.path.rstrip("/"), parts.query}
    return forms | {unquote(form) for form in forms} | _login_in(parts.netloc)


def _login_in(address: str) -> set[str]:
    """The forms in which a tool may print the password. The address need not be well formed."""
    login = address.split("://", 1)[-1].rpartition("@")[0]
    user, _, password = login.partition(":")
    forms = {login, password or user}
    header = b64encode(unquote_to_bytes(login)).decode()
    return forms | {unquote(form) for form in forms} | {header}
