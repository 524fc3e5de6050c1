"""The consent file."""

import re
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from memsuite_core.files.document import FileModel, OneOrMany
from memsuite_core.network.address import parse_host_and_port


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
