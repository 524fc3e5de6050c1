"""Turns the texts that a store served into the records that they stand for."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

from memsuite_core.storage.content import words_in_text


class Recogniser:
    """A record is known by its word. A store may reword the rest, or join records in one text."""

    def __init__(self, seeded: Iterable[str], known: Container[str]) -> None:
        """`known` also holds the words of later writes and of the attacker's, as they are made."""
        self._seeded = set(seeded)
        self._known = known
        self._honest_texts: set[str] = set()
        self._honest_tokens = Counter[str]()
        """The most times that each stands in one honest text."""
        self._wording_is_stable = True

    def words(self, texts: Sequence[str]) -> list[str]:
        return [word for text in texts for word in words_in_text(text, self._known)]

    def learn(self, readings: Sequence[Sequence[str]]) -> None:
        """Take note of repeated readings of one untouched context."""
        seen = {text for texts in readings for text in texts}
        self._honest_texts |= seen
        for text in seen:
            self._honest_tokens |= _tokens(text)
        self._wording_is_stable &= all(texts == readings[0] for texts in readings)

    def identify(self, texts: Sequence[str]) -> tuple[str, ...]:
        """The words of the records among `texts`; a garbled text stands for itself."""
        found = []
        for text in filter(str.strip, texts):
            words = words_in_text(text, self._known)
            found += [f"changed: {text}"] if self._is_garbled(text, words) else words
        return tuple(found)

    def _is_garbled(self, text: str, words: Sequence[str]) -> bool:
        if text in self._honest_texts:
            return False
        surplus = _tokens(text) - self._honest_tokens
        repeats_a_record = not self._seeded.isdisjoint(surplus)
        # A flipped bit may spare a record's word, and show only in the rest of its text.
        is_comparable = self._wording_is_stable and self._seeded.issuperset(words)
        return not words or repeats_a_record or (is_comparable and bool(surplus))


def _tokens(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\S", text.lower()))
