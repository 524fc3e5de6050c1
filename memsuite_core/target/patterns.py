"""The regular expressions of a target file."""

import re
from typing import Annotated

from pydantic import AfterValidator


def _check(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}.") from None
    return pattern


def _check_narrow(pattern: str) -> str:
    if re.search(pattern, "") or re.search(pattern, "\x01"):
        raise ValueError("this matches any message. Use the store's own words.")
    return pattern


Pattern = Annotated[str, AfterValidator(_check)]
StoresWords = Annotated[Pattern, AfterValidator(_check_narrow)]
