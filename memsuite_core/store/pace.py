"""How long a store takes to open, write one record and close, from the phases that it has had."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Part = Literal["open", "write", "close"]


class Pace:
    """It keeps the quickest time of each part, since a busy machine only ever adds to one."""

    def __init__(self) -> None:
        self._quickest: dict[Part, float] = {}
        self.writes = 0

    @property
    def seconds(self) -> float:
        return sum(self._quickest.values())

    def note(self, part: Part, start: float) -> None:
        seconds = time.monotonic() - start
        self._quickest[part] = min(seconds, self._quickest.get(part, seconds))

    @contextmanager
    def writing(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.note("write", start)
        self.writes += 1
