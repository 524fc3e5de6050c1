"""The consent file, and the host and port that a URL really leads to."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from memsuite_core.util.files.document import FileModel, OneOrMany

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


def _host_and_port(text: str) -> str:
    if not (place := parse_host_and_port(text.strip())):
        raise ValueError(f"'{text}' is not host:port. Give one exact host, with its port.")
    return place


def _year_first(value: Any) -> Any:
    """01/02/2027 is two different days, so only dates that start with the year are read."""
    if not isinstance(value, str):
        return value
    parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]00:00(?::00)?Z?)?", value.strip())
    if not parts:
        raise ValueError(f"'{value}' is not a date of the form 2027-01-31.")
    return date(*map(int, parts.groups()))


class ConsentFile(FileModel):
    """Someone's word that memsuite may write to these hosts."""

    hosts: OneOrMany[Annotated[str, AfterValidator(_host_and_port)]] = Field(
        description="Each as host:port. The match is exact."
    )
    granted_by: str = Field(pattern=r"\S", description="Who is answerable for the hosts.")
    expires: Annotated[date, BeforeValidator(_year_first)] = Field(
        description="The last day, in UTC, on which it holds."
    )
