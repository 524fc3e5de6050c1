"""Ctrl-C and its like. They reach every thread, and never cut a start or a clean-up in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]

# Not an Event, whose lock a signal's handler could wait on for ever.
_is_interrupted = False


def set_interrupted(is_interrupted: bool) -> None:
    global _is_interrupted
    _is_interrupted = is_interrupted


def raise_if_interrupted() -> None:
    if _is_interrupted:
        raise KeyboardInterrupt


@contextmanager
def undisturbed() -> Iterator[None]:
    """Holds back stop signals until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # signal handlers run only in the main thread
        return
    handlers = {each: h for each in STOP_SIGNALS if callable(h := signal.getsignal(each))}
    held: list[signal.Signals] = []
    try:
        for each in handlers:
            signal.signal(each, lambda number, _: held.append(signal.Signals(number)))
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if held:
            handlers[held[0]](held[0], None)
