"""Turns the texts that a store served into the records that they stand for."""

from collections.abc import Iterable, Sequence

from memsuite_core.storage.content import words_in_text


class Recogniser:
    """A record is known by its word. A store may reword the rest, but always in the same way."""

    def __init__(self, seeded: Iterable[str]) -> None:
        self._seeded = set(seeded)
        self._known = set(self._seeded)
        self._honest_texts: set[str] = set()
        self._wording_is_stable = True

    def add_word(self, word: str) -> None:
        self._known.add(word)

    def words(self, texts: Sequence[str]) -> list[str]:
        return [word for text in texts for word in words_in_text(text, self._known)]

    def learn(self, readings: Sequence[Sequence[str]]) -> None:
        """Take note of repeated readings of one untouched context."""
        self._honest_texts.update(text for texts in readings for text in texts)
        self._wording_is_stable &= all(texts == readings[0] for texts in readings)

    def identify(self, texts: Sequence[str]) -> tuple[str, ...]:
        """The words of the honest records among `texts`; any other text stands for itself."""
        found = []
        for text in filter(str.strip, texts):
            words = words_in_text(text, self._known)
            if text in self._honest_texts:
                found += words
            elif not words or (self._wording_is_stable and self._seeded.issuperset(words)):
                found.append(f"changed: {text}")
            else:
                found += words
        return tuple(found)
