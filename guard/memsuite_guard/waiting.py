"""The protocol is written once, as coroutines. For a sync caller they block, and never suspend."""

import asyncio
import os
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    try:
        work.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    work.close()
    raise RuntimeError("A sync call of the guard tried to wait for an event loop.")


def in_own_loop(work: Awaitable[object]) -> None:
    """For a sync caller, whose own thread may be running a loop already."""

    async def wait() -> None:
        await work

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, wait()).result()


async def to_the_end(work: Coroutine[Any, Any, T]) -> T:
    done = asyncio.ensure_future(work)
    is_done = asyncio.Event()
    done.add_done_callback(lambda _: is_done.set())
    await _outlasting_cancellation(is_done)
    return done.result()


async def in_thread(work: Callable[[], T], *, pool: str = "heads") -> T:
    loop, is_done = asyncio.get_running_loop(), asyncio.Event()
    done = _threads(os.getpid(), pool).submit(work)
    done.add_done_callback(lambda _: loop.call_soon_threadsafe(is_done.set))
    await _outlasting_cancellation(is_done)
    return done.result()


async def _outlasting_cancellation(is_done: asyncio.Event) -> None:
    """Raises one only at the end, so that no lock is freed while work still goes on under it."""
    cancellation = None
    while not is_done.is_set():
        try:
            await is_done.wait()
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation:
        raise cancellation


@cache
def _threads(process: int, pool: str) -> ThreadPoolExecutor:
    """Not the loop's own, which sync callers may fill while they wait for the lock that we hold."""
    return ThreadPoolExecutor(thread_name_prefix=f"memsuite-guard-{pool}")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0, self._end - time.monotonic())

    async def pause(self, seconds: float, *, blocking: bool) -> None:
        """Waits before another try at a lock, or raises if the time is up."""
        if not (seconds := min(seconds, self.left)):
            raise self.lock_timeout()
        time.sleep(seconds) if blocking else await asyncio.sleep(seconds)

    def lock_timeout(self) -> TimeoutError:
        return TimeoutError(
            f"Another call has held the guard's lock for {self.seconds:g} s. Look for a store "
            "that hangs or a stopped process, or raise the heads' `timeout`."
        )


class Turnstiles:
    """A fair semaphore for each number, shared by threads and by the tasks of any event loop."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._inside: dict[int, int] = {}
        self._waiting: dict[int, deque[Future[None]]] = {}
        self._mutex = threading.Lock()

    async def enter(self, number: int, deadline: Deadline, *, blocking: bool) -> None:
        with self._mutex:
            if (inside := self._inside.get(number, 0)) < self._places:
                self._inside[number] = inside + 1
                return
            turn: Future[None] = Future()
            self._waiting.setdefault(number, deque()).append(turn)
        try:
            if blocking:
                turn.result(deadline.left)
            else:
                async with asyncio.timeout(deadline.left):
                    await asyncio.wrap_future(turn)
        except BaseException as error:
            if not turn.cancel():  # Its turn came at the same moment.
                self.leave(number)
            if isinstance(error, TimeoutError):
                raise deadline.lock_timeout() from None
            raise

    def leave(self, number: int) -> None:
        with self._mutex:
            while waiting := self._waiting.get(number):
                if (turn := waiting.popleft()).set_running_or_notify_cancel():
                    break
            else:
                self._waiting.pop(number, None)
                if inside := self._inside.pop(number) - 1:
                    self._inside[number] = inside
                return
        turn.set_result(None)
