"""A store behind HTTP on loopback, which notes everything that reaches it.

Run as a script in a target's environment, it serves that target's adapter and prints its port.
"""

import hashlib
import json
import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

SECRET = "a-secret-for-this-test"


class Service(HTTPServer):
    def __init__(self, adapter, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.adapter, self.folder = adapter, Path(folder)
        self.place = f"127.0.0.1:{self.server_port}"
        self.connections, self.gets, self.messages = 0, [], []
        self.redirect_to = self.misbehave = self.store = None
        self.stopping = threading.Event()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """A client that hangs up is part of some tests."""

    def answer(self, message, key):
        operation = message.pop("op")
        if operation == "open":
            (self.folder / "key").write_bytes(bytes.fromhex(key))
            self.store = self.store or self.adapter(self.folder, self.folder)
            return {"result": {"version": "9.1"}}
        if operation == "close":
            return {"result": None}
        return {"result": getattr(self.store, operation)(**message)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.gets.append(self.path)
        self._send(hashlib.sha256(SECRET.encode()).hexdigest().encode() + b"\n")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.messages.append(json.loads(body))
        if self.server.misbehave:
            self.server.misbehave(self)
        else:
            reply = self.server.answer(json.loads(body), self.headers["Memsuite-Key"])
            self._send(json.dumps(reply).encode())

    def _send(self, body):
        self.send_response(307 if self.server.redirect_to else 200)
        if self.server.redirect_to:
            self.send_header("Location", self.server.redirect_to + self.path)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    file, name, folder = sys.argv[1:]
    service = Service(runpy.run_path(file)[name], folder)
    print(service.place, flush=True)
    service.serve_forever()
