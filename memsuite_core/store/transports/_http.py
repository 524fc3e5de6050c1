"""Requests to one address: bounded in time, size and rate, and never redirected."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock, Thread

from memsuite_core.store.json_lines import reply_too_large, timed_out
from memsuite_core.store.signals import Failed
from memsuite_core.target.consent import Address
from memsuite_core.util import limits
from memsuite_core.util.processes.interrupts import raise_if_interrupted
from memsuite_core.version import __version__


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400


class Client:
    def __init__(self, address: Address, seconds: float, requests_a_second: float) -> None:
        self._address = address
        self._seconds = seconds
        self._interval = 1 / requests_a_second
        self._lock = Lock()
        self._turn = self._next_turn = 0.0
        self._under_way = 0

    def get(self, path: str) -> Response:
        return self._request("GET", self._address.url(path), None, {})

    def post(self, body: bytes, headers: Mapping[str, str]) -> Response:
        headers = {"Content-Type": "application/json", **headers}
        return self._request("POST", self._address.url(), body, headers)

    def _request(
        self, method: str, url: str, body: bytes | None, headers: Mapping[str, str]
    ) -> Response:
        raise_if_interrupted()
        answer: Future[Response] = Future()

        def fetch() -> None:
            try:
                answer.set_result(self._fetch(method, url, body, headers))
            except Exception as error:
                answer.set_exception(error)

        # A socket's time-out is for each read, so a slow drip needs a deadline from outside.
        with self._own_turn():
            Thread(target=fetch, daemon=True).start()
            try:
                return answer.result(self._seconds)
            except TimeoutError:
                raise timed_out(self._seconds) from None

    @contextmanager
    def _own_turn(self) -> Iterator[None]:
        """Two requests that are meant to race share a turn, and the next waits twice as long."""
        with self._lock:
            if not self._under_way:
                self._turn = self._next_turn = max(self._next_turn, time.monotonic())
            self._next_turn += self._interval
            self._under_way += 1
        try:
            time.sleep(max(0, self._turn - time.monotonic()))
            yield
        finally:
            with self._lock:
                self._under_way -= 1

    def _fetch(
        self, method: str, url: str, body: bytes | None, headers: Mapping[str, str]
    ) -> Response:
        import requests  # slow to load, and only a url target needs it

        try:
            with requests.Session() as session:
                # No proxy and no .netrc: one is another host, the other the user's passwords.
                session.trust_env = False
                # Even when told not to follow a redirect, requests would read its whole body.
                session.get_redirect_target = lambda resp: None  # type: ignore[method-assign]
                with session.request(
                    method,
                    url,
                    data=body,
                    headers={"User-Agent": f"memsuite/{__version__}", **headers},
                    timeout=self._seconds,
                    allow_redirects=False,
                    stream=True,
                    verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
                ) as response:
                    return Response(response.status_code, _bounded(response.iter_content(1 << 16)))
        except requests.Timeout:
            raise timed_out(self._seconds) from None
        except requests.RequestException as error:
            place = self._address.host_and_port
            raise Failed("Connection", f"{type(error).__name__} from {place}") from None


def _bounded(chunks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limits.REPLY_BYTES:
            raise reply_too_large()
    return bytes(data)
