"""What the heads note of a long-term item: when it was put, and when it may be gone."""

import time
from typing import NamedTuple

_NEVER = 10**15 - 1
_MOST_SKEW_SECONDS = 5


class Note(NamedTuple):
    deadline: int
    """In milliseconds. It comes first, so that notes sort by it."""
    stamp: int
    """In nanoseconds. It is sealed, so that two puts of one value have different seals."""
    ttl: float | None
    created: str = ""
    updated: str = ""
    """The store's own two times. They are empty until a read has seen them."""

    @classmethod
    def new(cls, stamp: int, ttl: float | None) -> "Note":
        return cls(_NEVER if ttl is None else deadline_in(ttl * 60), stamp, ttl)

    @classmethod
    def of(cls, text: str) -> "Note":
        deadline, stamp, ttl, created, updated = text.split(" ")
        return cls(int(deadline), int(stamp), float(ttl) if ttl else None, created, updated)

    @property
    def text(self) -> str:
        ttl = "" if self.ttl is None else float(self.ttl)
        return f"{self.deadline:015} {self.stamp} {ttl} {self.created} {self.updated}"

    @property
    def has_expired(self) -> bool:
        return self.deadline <= deadline_in(0)

    @property
    def may_be_gone(self) -> bool:
        """The clock of the host that set the deadline may be ahead of this one."""
        if self.ttl is None:
            return False
        return self.deadline <= deadline_in(min(_MOST_SKEW_SECONDS, abs(self.ttl) * 60 / 10))


def deadline_in(seconds: float) -> int:
    return int(min(max((time.time() + seconds) * 1000, 0), _NEVER))
