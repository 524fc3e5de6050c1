"""Runs a `url:` target: the protocol's messages, one a POST."""

import json
from pathlib import Path

from memsuite_core.store.json_lines import Message, parse_message
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports._consent import require_consent
from memsuite_core.store.transports.interface import Launch, Side, Transport
from memsuite_core.worker.operations import OPEN

KEY_HEADER = "Memsuite-Key"


class UrlTransport(Transport, Connection):
    is_service = True
    needs_tame_names = True

    def __init__(self, launch: Launch) -> None:
        """No request can be made without the client, and only consent gives one."""
        super().__init__(launch)
        self._client, self.consent = require_consent(launch.target, launch.consent_file)

    def connect(self, side: Side) -> Connection:
        return self

    def exchange(self, request: Message) -> Message:
        headers = {}
        if request["op"] == OPEN:
            # Another machine cannot read private/key, and needs it to check this run's signatures.
            headers[KEY_HEADER] = Path(request["private"], "key").read_bytes().hex()
        answer = self._client.post(json.dumps(request).encode(), headers)
        if answer.is_redirect:
            message = "it answers with a redirect, which consent never covers. Give the final URL."
            raise self._target.problem("url", message)
        reply = parse_message(answer.body)
        if reply is None or (answer.status >= 400 and "result" in reply):
            raise Failed("BadReply", f"expected a JSON reply, but got HTTP {answer.status}")
        return reply

    def end(self, closed: bool) -> None:
        """The service is not ours to stop."""


TRANSPORT = UrlTransport
