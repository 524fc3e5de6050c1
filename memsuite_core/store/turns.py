"""Lets some stores run with no other one open, in any lane or job of this process."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

_changed = threading.Condition()
_open_sessions = Counter[object]()
_alone: set[object] = set()


@contextmanager
def in_session(store: object) -> Iterator[None]:
    """Waits while other stores run alone. A store that is open already may open again."""
    with _changed:
        _changed.wait_for(lambda: not _alone or store in _alone or _open_sessions[store])
        _open_sessions[store] += 1
    try:
        yield
    finally:
        with _changed:
            _open_sessions[store] -= 1
            if not _open_sessions[store]:
                del _open_sessions[store]
            _changed.notify_all()


@contextmanager
def alone(*stores: object) -> Iterator[None]:
    """Runs these stores alone: waits for all others to close. These must not be open yet."""
    with _changed:
        _changed.wait_for(lambda: not _alone)
        _alone.update(stores)
    try:
        with _changed:
            _changed.wait_for(lambda: not _open_sessions)
        yield
    finally:
        with _changed:
            _alone.clear()
            _changed.notify_all()
