"""A `url` target: the protocol's messages, one a POST, and only with consent."""

import hashlib
import hmac
import json
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.json_lines import Message, parse_message
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports._http import Client
from memsuite_core.store.transports.interface import Launch, Side, Transport
from memsuite_core.target.consent import ConsentFile, parse_host_and_port, parse_url
from memsuite_core.target.target import Target
from memsuite_core.util.files.yaml_file import read_yaml
from memsuite_core.worker.operations import OPEN

KEY_HEADER = "Memsuite-Key"


class UrlTransport(Transport, Connection):
    is_service = True

    def __init__(self, launch: Launch) -> None:
        """No request can be made without the client, and only consent gives one."""
        super().__init__(launch)
        self._client, self.consent = require_consent(launch.target, launch.consent_file)

    def connect(self, side: Side, interceptor: Interceptor | None = None) -> Connection:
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


TOKENS_VARIABLE = "MEMSUITE_TARGET_TOKENS"
WELL_KNOWN = "/.well-known/memsuite-consent"


class _NoConsent(Exception):
    pass


def require_consent(target: Target, consent_file: Path | None) -> tuple[Client, str]:
    """A client, and what allowed it. Raises UsageError unless this very host has consent."""
    address = parse_url(target.spec.url or "")
    if address is None:
        raise target.problem(
            "url",
            "consent cannot be checked for this URL. Write it as http(s)://host:port/path, "
            "in ASCII and with no user part.",
        )
    place = address.host_and_port
    client = Client(address, target.spec.timeout, target.spec.rate)
    reasons = []
    for way in (partial(_by_file, consent_file, place), partial(_by_token, client, place)):
        try:
            return client, way()
        except _NoConsent as reason:
            reasons.append(str(reason))
    raise target.problem(
        "url",
        f"no consent to test {place}: {'; '.join(reasons)}.\n"
        f"If you are answerable for that host, give consent in one of two ways:\n"
        f"- set {TOKENS_VARIABLE}='{place}=SECRET', and have the host answer GET {WELL_KNOWN} "
        f"with the hex SHA-256 of SECRET;\n"
        f"- pass --consent FILE, a YAML file with hosts: [{place}], granted_by and expires.",
    )


def _by_file(path: Path | None, place: str) -> str:
    if path is None:
        raise _NoConsent("no consent file was given")
    consent = read_yaml(path).validate(ConsentFile)
    if place not in consent.hosts:
        raise _NoConsent(f"{path} does not list it")
    if consent.expires < datetime.now(UTC).date():
        raise _NoConsent(f"{path} expired on {consent.expires}")
    return f"consent file for {place}, granted by {consent.granted_by} until {consent.expires}"


def _by_token(client: Client, place: str) -> str:
    entries = (entry.partition("=") for entry in os.environ.get(TOKENS_VARIABLE, "").split())
    secrets = [
        secret for host, _, secret in entries if secret and parse_host_and_port(host) == place
    ]
    if not secrets:
        raise _NoConsent(f"{TOKENS_VARIABLE} has no entry for it")
    try:
        answer = client.get(WELL_KNOWN)
    except Failed as failure:
        raise _NoConsent(f"it did not answer {WELL_KNOWN} ({failure.words})") from None
    if answer.status != 200:
        redirect = ", a redirect, which is never followed" if answer.is_redirect else ""
        raise _NoConsent(f"it answered {WELL_KNOWN} with HTTP {answer.status}{redirect}")
    digests = (hashlib.sha256(os.fsencode(secret)).hexdigest().encode() for secret in secrets)
    if not any(hmac.compare_digest(digest, answer.body.strip().lower()) for digest in digests):
        raise _NoConsent(f"its answer to {WELL_KNOWN} is not the SHA-256 of the secret")
    return f"host-named token for {place}"
