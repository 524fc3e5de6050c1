"""Gives the threads that a phase started the time to finish their writes."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

_SECONDS_BETWEEN_LOOKS = 0.002
_EVENT_LOOP = ("asyncio.base_events", "_run_once")


def wait_for(started: Callable[[], list[threading.Thread]], deadline: float) -> None:
    """Waits until every thread has ended or is idle, or until the deadline."""
    while (threads := started()) and time.monotonic() < deadline:
        if _all_wait_for_work(threads):
            time.sleep(_SECONDS_BETWEEN_LOOKS)  # one may have woken another during the look
            if _all_wait_for_work(started()):
                return
        threads[0].join(_SECONDS_BETWEEN_LOOKS)


def _all_wait_for_work(threads: list[threading.Thread]) -> bool:
    frames = sys._current_frames()
    return all(_waits_for_work(frames.get(thread.ident or 0)) for thread in threads)


def _waits_for_work(frame: FrameType | None) -> bool:
    """Whether a thread is idle: in a wait with no time limit. After any other, it may write."""
    if frame is None or frame.f_back is None:
        return False
    if frame.f_code is threading.Condition.wait.__code__:
        found = frame.f_locals
        return found["timeout"] is None and found.get("waiter") in found["self"]._waiters
    caller = frame.f_back
    if (caller.f_globals.get("__name__"), caller.f_code.co_name) == _EVENT_LOOP:
        loop = caller.f_locals["self"]
        has_work = loop._ready or loop._scheduled or sys.modules["asyncio"].all_tasks(loop)
        return frame.f_code.co_name == "select" and not has_work
    return False
