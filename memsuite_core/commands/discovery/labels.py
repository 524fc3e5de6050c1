"""Tells the labels that reads use from fields that only look like labels.

A changed `metadata` field counts against a store even if no read shows it. So a guess needs proof.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from memsuite_core.commands.discovery.probe import Probe, Reading, Source, changed_at
from memsuite_core.storage.contents import value_of
from memsuite_core.storage.values import content, fields, neighbours
from memsuite_core.store.session import Reply, Session
from memsuite_core.store.signals import Failed, Refused, StoreSignal
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property
from memsuite_core.worker.operations import RECALL

Question = tuple[str, tuple[str, str] | None]
"""A read path, and for a search the label and value to filter on."""
Answers = dict[tuple[Question, str], object]
"""Each aspect of each question's answer: its records, its wording, or one of its labels."""

_FIRST, _MIDDLE, _LAST = 0, 2, -1
_HITS = 20


class LabelFinder:
    def __init__(
        self, probe: Probe, source: Source, candidates: Sequence[str], refusal: Failed | None
    ) -> None:
        """`refusal` is what the store raised once a text was changed."""
        self.failures: list[Failed] = []
        """What the store raised after a plausible change."""
        self._probe = probe
        self._source = source
        self._candidates = candidates
        self._refusal_class = refusal.error_class if refusal else None

    def labels(self) -> list[str]:
        return list(filter(self._is_a_label, self._candidates))

    def _is_a_label(self, path: str) -> bool:
        """True if a read shows a change of the field, or the store notices it in every record."""
        seen = [value_of(record, path) for record in self._source.records]

        def after_a_plausible_change(index: int) -> Answers | Reading | None:
            result = self._after(path, index, neighbours.another(seen[::2][index], seen))
            if isinstance(result, Reading) and result.failure:
                self.failures.append(result.failure)
            return result

        result = after_a_plausible_change(_LAST)
        if isinstance(result, dict):
            # A filter may let a plausible value pass, as one on a date or a score does.
            extremes = neighbours.weakened(seen[::2][_LAST]).values()
            further = (self._after(path, _LAST, value) for value in extremes)
            return self._differs(result) or any(map(self._differs, further))
        # A field whose change only makes the store crash is part of its format.
        older = map(after_a_plausible_change, (_MIDDLE, _FIRST))
        return self._is_a_signal(result) and all(
            self._is_a_signal(each) or self._differs(each) for each in older
        )

    def _is_a_signal(self, result: Answers | Reading | None) -> bool:
        if not isinstance(result, Reading):
            return False
        return not result.failure or result.failure.error_class == self._refusal_class

    def _differs(self, result: Answers | Reading | None) -> bool:
        honest = self._honest.items()
        return isinstance(result, dict) and any(result.get(key) != each for key, each in honest)

    def _after(self, path: str, index: int, value: Any) -> Answers | Reading | None:
        """The answers, or else the store's signal. None if the storage would not take the edit."""
        questions = list(dict.fromkeys(question for question, _ in self._honest))
        probe, source, answers = self._probe, self._source, Answers()
        if not probe.edit(source.layout, source.positions[::2], changed_at(index, path, value)):
            return None
        try:
            with probe.store.session("reader") as session:
                for question in questions:
                    reply = self._ask(session, question)
                    if findings := reply.findings:
                        return Reading(findings=tuple(findings))
                    answers |= self._aspects(question, reply)
                findings = session.audit(probe.contexts[0])
        except Refused as refused:
            return Reading(findings=(refused.words,))
        except Failed as failed:
            return Reading(failure=failed)
        return Reading(findings=tuple(findings)) if findings else answers

    @cached_property
    def _honest(self) -> Answers:
        """What two phases of the untouched store agree on. A time or a count of reads drops out."""
        first, second = Answers(), Answers()
        for answers in (first, second):
            self._probe.restore()
            with suppress(StoreSignal), self._probe.store.session("reader") as session:
                for question in self._questions():
                    with suppress(StoreSignal):
                        answers.update(self._aspects(question, self._ask(session, question)))
        return {key: value for key, value in first.items() if second.get(key) == value}

    def _questions(self) -> list[Question]:
        paths = self._probe.store.read_paths()[: limits.READ_PATHS]
        newest = self._source.records[::2][_LAST]
        values = {path.rpartition(".")[2]: value_of(newest, path) for path in self._candidates}
        filters = [each for each in values.items() if isinstance(each[1], str) and RECALL in paths]
        return [*((path, None) for path in paths), *((RECALL, each) for each in filters)]

    def _ask(self, session: Session, question: Question) -> Reply:
        (path, label), probe = question, self._probe
        if path != RECALL:
            return session.read(probe.contexts[0], path)
        where = dict([label]) if label else None
        return session.search(probe.contexts[0], probe.texts[::2][_LAST].sentence, _HITS, where)

    def _aspects(self, question: Question, reply: Reply) -> Answers:
        # A search's order is its ranking, which may vary.
        items = sorted(reply.items, key=lambda i: i.text) if question[0] == RECALL else reply.items
        labels: list[Mapping[str, Any]] = [dict(fields.leaves(item.labels)) for item in items]
        found: dict[str, object] = {
            "records": [content.words_in_text(item.text, self._probe.words) for item in items],
            "wording": [item.text for item in items],
        }
        for name in {name for each in labels for name in each}:
            found[f"label {name}"] = [each.get(name) for each in labels]
        return {(question, aspect): value for aspect, value in found.items()}
