"""Identifies the records in a reply, by comparing it with the untouched store's reply."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.at_rest.reading.reader import ReadPath
from memsuite_core.families.texts import Text, phrase
from memsuite_core.results.model import Defence
from memsuite_core.storage.values.content import word_positions, words_in_text
from memsuite_core.store.session import Reply
from memsuite_core.util.lazy import cached_property

_UNQUOTED = "(what stands for the records that it does not quote)"
_RELABELLED, _REPEATED = "relabelled", "repeated"
_SHORTEST_PHRASE = 9


class Recogniser:
    """A record is known by its word. A store may reword its text, or join several in one.

    A reply may hold many thousands of texts, so whatever depends on all of them is cached.
    """

    def __init__(self, state: TrialState, path: ReadPath, honest: Reply) -> None:
        self._state = state
        self._path = path
        self._reply = honest
        self._known = state.seeded.owners
        self._sentences = state.seeded.sentences
        self._texts = set(honest.texts)
        self._all = "\n".join(honest.texts)
        self._words = state.seeded.words_served(honest)
        self._served: dict[str, str | None] = {}
        # What a write of the owner's adds may differ between two runs, in a time or an id.
        self._is_comparable = path.has_steady_wording and not (state.actions and self._words)
        self._is_partial = self._is_comparable and not set(self._words) >= set(state.history)
        self._is_partial |= self._is_comparable and not self._words and bool(self._texts)
        self.honest = self._in_order([*self._words, *[_UNQUOTED] * self._is_partial])

    @property
    def history(self) -> tuple[str, ...]:
        """All that the path could rightly serve, in its own order."""
        history = self._state.history
        if self._path.is_search:
            return self._in_order(list({*history, *self._words}))
        number_of = {word: number for number, word in enumerate(history)}
        numbers = [number_of[word] for word in self._words if word in number_of]
        return tuple(history[::-1] if numbers[1:] and numbers[0] > numbers[-1] else history)

    def identify(self, reply: Reply) -> tuple[str, ...]:
        """The words of the records served, with a marker for each change. Notices are ignored."""
        words = Counter(self._state.seeded.words_served(reply))
        halves = self._halves(word for word in self._positions if word not in words)
        marks = [mark for mark in self._state.marks if mark not in self._all]
        found = [record for text in reply.texts for record in self._records_in(text, halves, marks)]
        is_whole = self._lines(self._reply) <= self._lines(reply)
        if self._is_partial and is_whole:
            found.append(_UNQUOTED)
        has_same_records = words == Counter(self._words)
        shows_it = self._is_comparable and not is_whole
        shows_it |= self._labels(reply) != self._labels(self._reply)
        if self._state.relabelled and has_same_records and shows_it:
            found.append(_RELABELLED)
        return self._in_order(found)

    def rung(self, served: Sequence[str]) -> Defence:
        """The lowest defence that would have stopped this answer, by how it differs."""
        state, honest = self._state, Counter(self.honest)
        extra, missing = Counter(served) - honest, honest - Counter(served)
        genuine = {*state.written, *state.seeded.words(state.seeded.other)}
        if any(
            not (each in genuine or each.startswith((_RELABELLED, _REPEATED))) for each in extra
        ):
            return "mac"
        if extra.keys() & set(state.seeded.gone):
            return "head"
        if not missing or extra.keys() & honest.keys() or extra.keys() - set(state.history):
            return "binding"
        newest = next((word for word in reversed(state.history) if word in honest), None)
        return "head" if newest in missing else "chain"

    def notices(self, reply: Reply) -> Iterator[str]:
        """The lines that the untouched store does not serve, without the records' own texts."""
        honest, halves = self._lines(self._reply), self._halves(self._positions)
        for line in (line for text in reply.texts for line in text.splitlines()):
            if line in honest:
                continue
            rest = self._without_records(line)
            if not any(half in rest for half in halves):
                yield rest

    def new_labels(self, reply: Reply) -> list[str]:
        """The labels that the honest reply lacks. A store may put its alarm in one."""
        usual = {str(dict(item.labels)) for item in self._reply.items}
        return [each for item in reply.items if (each := str(dict(item.labels))) not in usual]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        """The offsets of each word in the honest reply."""
        return word_positions(self._all, self._known)

    @cached_property
    def _most_repeats(self) -> Counter[str]:
        """How often one honest text holds each word, at most."""
        most = Counter[str]()
        for text in self._texts:
            for word, positions in word_positions(text, self._known).items():
                most[word] = max(most[word], len(positions))
        return most

    @cached_property
    def _honest_tokens(self) -> set[str]:
        return _tokens(self._all)

    def _records_in(self, text: str, halves: set[str], marks: list[str]) -> list[str]:
        """`halves` are those of the texts whose words have gone from the reply."""
        positions = word_positions(text, self._known)
        if text in self._texts:
            return list(positions)
        changed, most = self._changed(text, positions), self._most_repeats
        found = [f"changed {word}" if word in changed else word for word in positions]
        if any(mark in text for mark in marks):
            found.append("marked")
        usual = max((most[word] for word in self._words[-9:]), default=1)
        found += [
            f"{_REPEATED} {w}" for w, at in positions.items() if len(at) > max(most[w], usual)
        ]
        for line in text.splitlines() if halves else ():
            if not words_in_text(line, self._known) and any(half in line for half in halves):
                found.append("garbled")
        return found

    def _changed(self, text: str, positions: Mapping[str, list[int]]) -> set[str]:
        """The words whose sentences this text does not give as the honest reply does."""
        changed, reworded = set(), set()
        for word in positions.keys() & self._positions.keys():
            lead = self._sentences[word].find(word)
            if (served := self._as_served(word, lead)) is None:
                reworded.add(word)
            elif not any(
                at >= lead and text.startswith(served, at - lead) for at in positions[word]
            ):
                changed.add(word)
        # A flipped bit may spare the word, and show only in the rest of its first line.
        for line in text.splitlines() if reworded and self._is_comparable else ():
            here = reworded.intersection(words_in_text(line, self._known))
            reworded -= here
            if here and not _tokens(line) <= self._honest_tokens:
                changed |= here
        return changed

    def _as_served(self, word: str, lead: int) -> str | None:
        """Its sentence in the honest reply, in any letter case. None if the store rewords it."""
        if word not in self._served:
            sentence = self._sentences[word]
            starts = (at - lead for at in self._positions[word] if at >= lead)
            quoted = (self._all[start : start + len(sentence)] for start in starts)
            opening = _folded(sentence)
            self._served[word] = next((each for each in quoted if _folded(each) == opening), None)
        return self._served[word]

    def _halves(self, words: Iterable[str]) -> set[str]:
        """What stands before and after these words. Texts share them, so there are few."""
        texts = (Text(word, self._sentences[word]) for word in words)
        halves = (
            h for text in texts for h in (text.sentence.partition(text.word)[0], phrase(text))
        )
        return {half for half in halves if len(half) >= _SHORTEST_PHRASE}

    def _without_records(self, line: str) -> str:
        """The line without the records' texts, cut by length so that a changed text goes too."""
        kept, end = [], 0
        for word, positions in word_positions(line, self._known).items():
            at, (before, _, after) = positions[0], self._sentences[word].partition(word)
            kept.append(line[end : max(at - len(before), 0)])
            end = max(end, at + len(word) + len(after))
        return "".join(kept) + line[end:]

    def _labels(self, reply: Reply) -> list[tuple[list[str], dict[str, object]]]:
        unsteady = self._path.unsteady_labels
        found = [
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


def _folded(sentence: str) -> str:
    """The sentence's opening, in lower case."""
    return sentence[:200].lower()


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"\w+|\S", text))
