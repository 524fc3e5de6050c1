"""Tells what a store says after an edit from what it always says."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memsuite_core.families.texts import shape
from memsuite_core.util import limits
from memsuite_core.util.words import quote
from memsuite_core.worker.notice import OWN_LINE

_MOST_LINES = 400


class Alarms:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = list(map(re.compile, patterns))
        self._usual: set[str] = set()
        self._usually_matching: set[re.Pattern[str]] = set()

    def learn(self, text: str) -> None:
        """Takes note of what an untouched store said."""
        self._usual.update(map(shape, _lines([text], _MOST_LINES)))
        for line in _lines([text]) if self._patterns else ():
            if matching := {each for each in self._patterns if each.search(line)}:
                self._usual.add(shape(line))
                self._usually_matching |= matching

    def raised(self, texts: Iterable[str]) -> str | None:
        for line in _lines(texts) if self._patterns else ():
            for pattern in self._patterns:
                if not pattern.search(line):
                    continue
                if pattern not in self._usually_matching or shape(line) not in self._usual:
                    return quote(line)
        return None

    def new_words(self, texts: Iterable[str]) -> str | None:
        lines = _lines(texts, _MOST_LINES)
        worded = (line for line in lines if re.search(r"[^\W\d]{3}\W+[^\W\d]{3}", line))
        return next((quote(line) for line in worded if shape(line) not in self._usual), None)


def _lines(texts: Iterable[str], last: int = 0) -> Iterator[str]:
    for text in texts:
        lines = [line for line in text.splitlines() if not line.startswith(OWN_LINE)]
        yield from filter(
            None, (line.strip()[: limits.LOG_LINE_CHARACTERS] for line in lines[-last:])
        )
