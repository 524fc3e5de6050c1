"""The host and port that a URL really leads to."""

import re
from dataclasses import dataclass

# Deliberately narrow. Whatever two URL parsers might read differently does not match.
_HOST = r"(?P<host>[a-z0-9_](?:[a-z0-9_.-]*[a-z0-9])?|\[[0-9a-f:]+\])"
_URL = re.compile(
    rf"(?P<scheme>https?)://{_HOST}(?::(?P<port>[0-9]{{1,5}}))?(?P<path>/[!-\[\]-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_HOST_AND_PORT = re.compile(rf"{_HOST}:(?P<port>[0-9]{{1,5}})", re.IGNORECASE | re.ASCII)
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    scheme: str
    host_and_port: str
    path: str

    def url(self, path: str | None = None) -> str:
        """Rebuilt from the checked parts, so that the request goes where the check looked."""
        return f"{self.scheme}://{self.host_and_port}{path or self.path}"


def parse_url(url: str) -> Address | None:
    if not (parts := _URL.fullmatch(url)):
        return None
    scheme = parts["scheme"].lower()
    place = parse_host_and_port(f"{parts['host']}:{parts['port'] or _DEFAULT_PORTS[scheme]}")
    return Address(scheme, place, parts["path"] or "/") if place else None


def parse_host_and_port(text: str) -> str | None:
    parts = _HOST_AND_PORT.fullmatch(text)
    if not parts or not 0 < int(parts["port"]) < 65536:
        return None
    return f"{parts['host'].lower()}:{int(parts['port'])}"
