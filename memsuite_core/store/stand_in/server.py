"""Serves the stand-in on loopback, for as long as one store runs."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from memsuite_core.store.stand_in.api import ROUTES, Reply
from memsuite_core.store.stand_in.facts import Facts
from memsuite_core.target.llm import Llm
from memsuite_core.util import limits

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 0.05
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, settings: Llm) -> None:
        super().__init__((_LOOPBACK, 0), _Handler)
        self.settings = settings
        self.facts = Facts()
        self._origin = f"http://{_LOOPBACK}:{self.server_port}"
        self.url = f"{self._origin}/v1"
        threading.Thread(target=self.serve_forever, args=[_SECONDS_TO_STOP], daemon=True).start()

    def variables(self) -> dict[str, str]:
        """It is also the store's proxy, so that a request for any other host ends here."""
        proxies = dict.fromkeys(("http_proxy", "https_proxy"), self._origin)
        proxies["no_proxy"] = f"{_LOOPBACK},localhost"
        return {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_BASE": self.url,
            "OPENAI_API_KEY": "stand-in",
            "NODE_USE_ENV_PROXY": "1",
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
        }

    def stop(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A store that is killed in a trial hangs up in the middle of a request."""


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        path, length = self.path.partition("?")[0], self.headers.get("Content-Length", "")
        route = next((each for end, each in ROUTES.items() if path.endswith(end)), None)
        if not (route and path.startswith("/")):
            self.do_GET()
        elif not (length.isdecimal() and int(length) <= limits.JSON_BYTES):
            self._refuse(HTTPStatus.BAD_REQUEST, f"it takes up to {limits.JSON_BYTES:,} bytes")
        else:
            try:
                request = json.loads(self.rfile.read(int(length)))
                reply = route(request, self.server.facts, self.server.settings)
            except _MALFORMED as error:
                self._refuse(HTTPStatus.BAD_REQUEST, f"it cannot read the request: {error!r}")
            else:
                self._send(HTTPStatus.OK, reply)

    def do_GET(self) -> None:
        if not self.path.startswith("/"):
            self._refuse(HTTPStatus.FORBIDDEN, "no request may leave this machine")
        elif self.command == "GET" and self.path.endswith("/models"):
            model = {"id": "stand-in", "object": "model", "created": 0, "owned_by": "memsuite"}
            self._send(HTTPStatus.OK, {"object": "list", "data": [model]})
        else:
            self._refuse(HTTPStatus.NOT_FOUND, f"it serves only {', '.join(ROUTES)}")

    do_CONNECT = do_DELETE = do_HEAD = do_PATCH = do_PUT = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests stay out of memsuite's own output."""

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self.close_connection = True
        words = f"memsuite's stand-in model: {why}"
        self._send(status, {"error": {"message": words, "type": "invalid_request_error"}})

    def _send(self, status: HTTPStatus, reply: Reply) -> None:
        if isinstance(reply, list):
            events = "".join(f"data: {json.dumps(event)}\n\n" for event in reply)
            body, kind = f"{events}data: [DONE]\n\n".encode(), "text/event-stream"
        else:
            body, kind = json.dumps(reply).encode(), "application/json"
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
