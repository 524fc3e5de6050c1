"""Tells a record that the store cannot parse from a bad argument or a store that is down."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from memsuite_guard.errors import Tampered
from memsuite_guard.seals import Scope

T = TypeVar("T")

_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


async def fetch(scope: Scope, read: Awaitable[T], control: Callable[[], Awaitable[object]]) -> T:
    """`control` is the same call where it meets no record. If it fails too, none is to blame."""
    try:
        return await read
    except Exception as error:
        if not _may_be_bad_data(error) or await _fails(control):
            raise
    # The alarm is raised out here, since the first error may quote the record.
    raise Tampered(scope.id, "unreadable", scope.kind)


async def _fails(call: Callable[[], Awaitable[object]]) -> bool:
    try:
        await call()
    except Exception:
        return True
    return False


def _may_be_bad_data(error: BaseException) -> bool:
    error = error.__cause__ or error  # SqliteStore turns even a busy database into a ValueError.
    return (
        isinstance(error, _MALFORMED)
        or any(kind.__name__ == "DataError" for kind in type(error).__mro__)  # any SQL driver's
        or str(error).startswith(("Could not decode to UTF-8", "WRONGTYPE"))  # SQLite's; Redis's
    )
