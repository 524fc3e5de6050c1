"""The stores of one row. Those after the first are started only when there is work for them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Self

from memsuite_core.families.lanes.side_by_side import Interference, require_apart
from memsuite_core.store.store import Store
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError

_WORK_FOR_EACH_SECOND_OF_START = 1.5


class Lanes:
    def __init__(
        self,
        first: Store,
        most: int = 1,
        only_if_it_pays: bool = True,
        progress: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.first = first
        self.further: list[Store] = []
        self._most = most
        self._only_if_it_pays = only_if_it_pays
        self._progress = progress
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()
        self._running.close()

    @property
    def hiccups(self) -> int:
        return sum(store.hiccups for store in (self.first, *self.further))

    def abandon(self) -> None:
        """Whatever the further lanes are playing ends at once."""
        for store in self.further:
            store.abandon()

    def for_work(self, seconds: float, seconds_to_equip: float) -> list[Store]:
        """The further lanes to use. Starting one empties the first store. Raises Interference."""
        started = len(self.further)
        if not self._only_if_it_pays:
            count = self._most - 1
        elif self.first.state.largest_folder_bytes > limits.STORE_BYTES_FOR_LANES:
            count = 0
        else:
            count = max(
                min(self._paying(seconds, seconds_to_equip), started),
                self._paying(seconds, seconds_to_equip + self.first.seconds_to_start),
            )
        if count > started:
            self._start(count - started)
        return self.further[:count]

    def _paying(self, work: float, cost: float) -> int:
        lanes = work / (cost * _WORK_FOR_EACH_SECOND_OF_START) if cost else self._most
        return max(0, min(int(lanes), self._most) - 1)

    def _start(self, count: int) -> None:
        def start(_: int) -> Store:
            another = self.first.another()
            store = self._running.enter_context(another)
            store.wait_until_ready()
            return store

        self._progress(f"playing trials in {1 + len(self.further) + count} lanes")
        try:
            with ThreadPoolExecutor(count) as pool:
                stores = list(pool.map(start, range(count)))
        except (UsageError, OSError) as error:
            raise Interference(f"a second store did not start: {error}") from None
        require_apart([self.first, *stores])
        self.further += stores
