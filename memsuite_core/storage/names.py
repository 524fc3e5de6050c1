"""Names for places that stay the same from record to record, and from run to run."""

import re
from collections.abc import Sequence
from functools import cache

from memsuite_core.storage.contents import WHOLE_VALUE, Entry, Route
from memsuite_core.target.layout import CONTEXT

# What another run would name differently: a UUID, a date, a hash, a long number.
VOLATILE = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d(?:[T_ ][\d:.-]*\d)?"
    r"|(?<![a-z0-9])[0-9a-f]{8,}(?![a-z0-9])|\d{4,}",
    re.IGNORECASE,
)
_RANDOM_ID = re.compile(r"(?=[A-Za-z]*\d[A-Za-z\d]*\d)[A-Za-z\d]{12,}")
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+(?![A-Za-z\d])|\d+(?=\.[A-Za-z]\w*$)")
STARS = re.compile(r"\*(?:[._-]?\*)+")
_LONGEST = 120


class Names:
    def __init__(self, contexts: Sequence[str]) -> None:
        spellings = "|".join(map(re.escape, contexts))
        self._contexts = re.compile(rf"(?<![a-z])(?:{spellings})(?![a-z])", re.IGNORECASE)
        self.pattern = cache(self._pattern)

    def varies(self, name: str) -> bool:
        return self.pattern(name) != name

    def route(self, route: Route) -> tuple[str, ...]:
        return tuple(self.pattern(step) if isinstance(step, str) else "*" for step in route)

    def container(self, entry: Entry) -> str:
        """Such as `notes.db:notes`, `{context}/*.md` or `redis:head:{context}`."""
        steps = self.route(entry.route)
        if isinstance(entry.key, str) and not entry.backend and not self.varies(entry.key):
            steps += (entry.key,)
        return ":".join(filter(None, [entry.backend, self.pattern(entry.name), ".".join(steps)]))

    def place(self, entry: Entry, field: str) -> str:
        container = self.container(entry)
        if field == WHOLE_VALUE and not entry.is_row:
            return container
        is_inside = entry.is_row or (not entry.backend and ":" in container)
        steps = ".".join(
            step if step.isdigit() else self.pattern(step) for step in field.split(".")
        )
        return f"{container}{'.' if is_inside else ':'}{steps}"

    def _pattern(self, name: str) -> str:
        name = _RANDOM_ID.sub("*", VOLATILE.sub("*", self._contexts.sub(CONTEXT, name)))
        name = STARS.sub("*", _NUMBER.sub("*", name))[:_LONGEST]
        return name.encode(errors="backslashreplace").decode()
