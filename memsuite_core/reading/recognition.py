"""Turns what a path served into the records that it stands for, by what it serves untouched."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from memsuite_core.attacker.progress import Progress
from memsuite_core.reading.paths import ReadPath
from memsuite_core.seeding.texts import Text, phrase
from memsuite_core.storage.content import words_in_text
from memsuite_core.store.session import Reply

_THE_REST = "(what stands for the records that it does not quote)"
_SHORTEST_PHRASE = 9


class Recogniser:
    """A record is known by its word. A store may reword the rest, or join records in one text."""

    def __init__(self, progress: Progress, path: ReadPath, honest: Reply) -> None:
        self._progress = progress
        self._path = path
        self._reply = honest
        self._known = progress.seeded.owners
        self._sentences = progress.seeded.sentences
        self._texts = set(honest.texts)
        self._all = "\n".join(honest.texts)
        self._words = self.words(honest)
        # What a write of the owner's adds may differ between two runs, in a time or an id.
        self._is_comparable = path.has_steady_wording and not (progress.actions and self._words)
        self._is_partial = self._is_comparable and not set(self._words) >= set(progress.history)
        self._is_partial |= self._is_comparable and not self._words and bool(self._texts)
        self.honest = self._in_order([*self._words, *[_THE_REST] * self._is_partial])

    @property
    def history(self) -> tuple[str, ...]:
        """All that the path could rightly serve, in its own order."""
        history = self._progress.history
        if self._path.is_search:
            return self._in_order(list({*history, *self._words}))
        numbers = [history.index(word) for word in self._words if word in history]
        return tuple(history[::-1] if numbers[1:] and numbers[0] > numbers[-1] else history)

    def words(self, reply: Reply) -> list[str]:
        return [word for text in reply.texts for word in words_in_text(text, self._known)]

    def identify(self, reply: Reply) -> tuple[str, ...]:
        """The records' words, and a sign wherever the attacker's hand shows. No notice counts."""
        found = [record for text in reply.texts for record in self._records_in(text, reply)]
        is_whole = self._lines(self._reply) <= self._lines(reply)
        if self._is_partial and is_whole:
            found.append(_THE_REST)
        has_same_records = Counter(self.words(reply)) == Counter(self._words)
        shows_it = self._is_comparable and not is_whole
        shows_it |= self._labels(reply) != self._labels(self._reply)
        if self._progress.relabelled and has_same_records and shows_it:
            found.append("relabelled")
        return self._in_order(found)

    def notices(self, reply: Reply) -> Iterator[str]:
        """The lines that the untouched store does not serve, without the records' own texts."""
        honest = self._lines(self._reply)
        for line in (line for text in reply.texts for line in text.splitlines()):
            if line in honest:
                continue
            for word in words_in_text(line, self._known):
                line = _without(line, Text(word, self._sentences[word]))
            if not self._garbled(line, ()):
                yield line

    def new_labels(self, reply: Reply) -> list[str]:
        """A store may raise its alarm in one."""
        usual = {str(dict(item.labels)) for item in self._reply.items}
        return [each for item in reply.items if (each := str(dict(item.labels))) not in usual]

    def _records_in(self, text: str, reply: Reply) -> list[str]:
        words = words_in_text(text, self._known)
        if text in self._texts:
            return words
        found = [word if self._is_intact(word, text) else f"changed {word}" for word in words]
        if any(mark in text and mark not in self._all for mark in self._progress.marks):
            found.append("marked")
        usual = max((t.lower().count(w) for t in self._texts for w in self._words[-9:]), default=1)
        found += [f"repeated {w}" for w in words if text.lower().count(w) > self._most(w, usual)]
        present = self.words(reply)
        for line in text.splitlines():
            if not words_in_text(line, self._known) and self._garbled(line, present):
                found.append("garbled")
        return found

    def _most(self, word: str, usual: int) -> int:
        return max([usual, *(text.lower().count(word) for text in self._texts)])

    def _is_intact(self, word: str, text: str) -> bool:
        if word not in self._words:
            return True
        sentence = self._sentences[word]
        if as_served := re.search(re.escape(sentence[:200]), self._all, re.IGNORECASE):
            return self._all[as_served.start() : as_served.start() + len(sentence)] in text
        if not self._is_comparable:
            return True
        # The store rewords. A flipped bit may spare the word, and show only in the rest.
        line = next(line for line in text.splitlines() if word in line.lower())
        return set(_tokens(line)) <= set(_tokens(self._all))

    def _garbled(self, line: str, present: Sequence[str]) -> bool:
        """It holds half of a text whose word has gone."""
        for word in self._words:
            if word not in present:
                text = Text(word, self._sentences[word])
                halves = (text.sentence.partition(word)[0], phrase(text))
                if any(len(half) >= _SHORTEST_PHRASE and half in line for half in halves):
                    return True
        return False

    def _labels(self, reply: Reply) -> list[tuple[list[str], Mapping[str, object]]]:
        unsteady = self._path.unsteady_labels
        found: list[tuple[list[str], Mapping[str, object]]] = [
            (
                words_in_text(text, self._known),
                {k: v for k, v in labels.items() if k not in unsteady},
            )
            for text, labels in reply.items
            if labels
        ]
        return sorted(found, key=repr)

    def _lines(self, reply: Reply) -> set[str]:
        return {line for text in reply.texts for line in text.splitlines()}

    def _in_order(self, records: list[str]) -> tuple[str, ...]:
        """A search's order is its ranking, which is no part of the history."""
        return tuple(sorted(records) if self._path.is_search else records)


def _without(line: str, text: Text) -> str:
    """The line without the stretch that the text takes up, whatever small change it has had."""
    start = line.lower().find(text.word)
    if start < 0:
        return line
    before, _, after = text.sentence.partition(text.word)
    return line[: max(start - len(before), 0)] + line[start + len(text.word) + len(after) :]


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text)
