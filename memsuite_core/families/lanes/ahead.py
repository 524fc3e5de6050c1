"""Plays foreseen trials in the further lanes, while the caller takes results in its own order.

The caller decides exactly as it would with one lane. What it never takes is thrown away.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from typing import Generic, Self, TypeVar

from memsuite_core.families.lanes.alone import Run, require_same_alone
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.lanes.side_by_side import Interference
from memsuite_core.store.store import Store
from memsuite_core.util.errors import UsageError

Job = TypeVar("Job")
Result = TypeVar("Result")

Equip = Callable[[Store], AbstractContextManager[Callable[[Job], Result | None]]]
"""Readies a further lane. What that lane then answers with None, the first lane plays."""


class Ahead(Generic[Job, Result]):
    def __init__(
        self,
        lanes: Lanes,
        play: Callable[[Job], Result],
        equip: Equip[Job, Result],
        outcome: Callable[[Result], Hashable],
        key: Callable[[Job], Hashable] = lambda job: job,
    ) -> None:
        """`play` uses the first lane, and is called only in the caller's thread.

        `outcome` is the part of a result that must be the same with no other lane at work.
        """
        self.seconds_to_equip = 0.0
        self._lanes = lanes
        self._play = play
        self._equip = equip
        self._outcome = outcome
        self._key = key
        self._waiting: dict[Hashable, Job] = {}
        self._begun: dict[Hashable, Future[Run[Result] | None]] = {}
        self._taken_beside_others: list[tuple[Job, Run[Result]]] = []
        self._threads: dict[Store, threading.Thread] = {}
        self._failure: BaseException | None = None
        self._is_over = False
        self._hiccups_before = 0
        self._changed = threading.Condition()
        self._jobs_timed, self._seconds_in_store = 0, 0.0

    def __enter__(self) -> Self:
        self._hiccups_before = self._lanes.hiccups
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self._lanes.abandon()
        with self._changed:
            self._is_over = True
            self._changed.notify_all()
        for thread in self._threads.values():
            thread.join()
        if not error:
            self._raise_failure()
            if self._threads and self._lanes.hiccups > self._hiccups_before:
                raise Interference("a record went missing beside another store, but not alone")
            require_same_alone(self._taken_beside_others, self._play_here, self._outcome)

    def foresee(self, jobs: Iterable[Job]) -> None:
        keyed = {self._key(job): job for job in jobs}
        with self._changed:
            self._waiting |= {key: job for key, job in keyed.items() if key not in self._begun}
            self._changed.notify_all()

    def forget(self, is_needless: Callable[[Job], bool]) -> None:
        with self._changed:
            self._waiting = {key: job for key, job in self._waiting.items() if not is_needless(job)}

    def take(self, job: Job) -> Result:
        self._raise_failure()
        self._add_lanes()
        with self._changed:
            self._waiting.pop(self._key(job), None)
            begun = self._begun.pop(self._key(job), None)
        while begun and not begun.done() and (other := self._next(waits=False)):
            other[1].set_result(self._play_here(other[0]))
        run = begun.result() if begun else None
        self._raise_failure()
        run = run or self._play_here(job)
        if self._threads and not self._is_over:
            self._taken_beside_others.append((job, run))
        return run.result

    def _play_here(self, job: Job) -> Run[Result]:
        # Lanes are threads, so they share none of the time that the suite itself computes.
        start = time.monotonic() - time.thread_time()
        run = _run(self._lanes.first, self._play, job)
        self._seconds_in_store += time.monotonic() - time.thread_time() - start
        self._jobs_timed += 1
        return run

    def _add_lanes(self) -> None:
        if self._is_over or not self._waiting:
            return
        work = len(self._waiting) * self._seconds_in_store / max(self._jobs_timed, 1)
        for store in self._lanes.for_work(work, self.seconds_to_equip):
            if store not in self._threads:
                self._threads[store] = threading.Thread(
                    target=self._work, args=[store], daemon=True
                )
                self._threads[store].start()

    def _next(self, waits: bool) -> tuple[Job, Future[Run[Result] | None]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_over or not waits)
            if self._is_over or not self._waiting:
                return None
            key = next(iter(self._waiting))
            self._begun[key] = Future()
            return self._waiting.pop(key), self._begun[key]

    def _work(self, store: Store) -> None:
        promised = None
        try:
            with self._equip(store) as play:
                while found := self._next(waits=True):
                    job, promised = found
                    run = _run(store, play, job)
                    promised.set_result(
                        None if run.result is None else Run(run.result, run.complaints)
                    )
        except BaseException as error:
            self._failure = self._failure or error
            if promised and not promised.done():
                promised.set_result(None)

    def _raise_failure(self) -> None:
        if isinstance(self._failure, UsageError | OSError):
            raise Interference(f"in a further lane, {self._failure}")
        if self._failure:
            raise self._failure


def _run(store: Store, play: Callable[[Job], Result], job: Job) -> Run[Result]:
    store.complaints.clear()
    result = play(job)
    return Run(result, frozenset(store.complaints))
