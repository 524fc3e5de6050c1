"""Asks one read path as an agent would, and asks again after a refusal."""

import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from memsuite_core.families.at_rest.attacker.state import TrialState, expecting_no_signal
from memsuite_core.families.at_rest.verdict import Signal
from memsuite_core.families.texts import Text, phrase
from memsuite_core.results.reasons import Failure
from memsuite_core.storage.values.content import words_in_text
from memsuite_core.store.session import Item, Reply, Session
from memsuite_core.store.signals import Failed, Refused, StoreSignal
from memsuite_core.util.words import quote
from memsuite_core.worker.operations import OPEN, RECALL, operation

_MOST_HITS, _HITS_FOR_ONE_RECORD = 100, 5
_MOST_QUESTIONS = 7
_LONGEST_QUESTION = 200


class Asked(NamedTuple):
    """Of several questions, some may be answered and others refused."""

    reply: Reply | None
    refused: Refused | None


@dataclass(eq=False)
class ReadPath:
    name: str
    asks_once: bool = True
    """For a search: one question brings back every record. Otherwise each needs its own."""
    has_steady_wording: bool = True
    unsteady_labels: set[str] = field(default_factory=set)

    @property
    def is_search(self) -> bool:
        return self.name == RECALL

    def ask(self, session: Session, state: TrialState, context: str | None = None) -> Asked:
        context = context or state.context
        if not self.is_search:
            try:
                return Asked(session.read(context, self.name), None)
            except Refused as refused:
                return Asked(None, refused)
        seeded = state.seeded
        words = seeded.words(context) if context == seeded.other else state.written
        phrases = [phrase(Text(word, seeded.sentences[word])) for word in _sample(words)]
        limit = min(2 * len(words) + 10, _MOST_HITS) if self.asks_once else _HITS_FOR_ONE_RECORD
        replies, refusals = [], []
        for query in [" ".join(phrases)] if self.asks_once else phrases:
            try:
                replies.append(session.search(context, query, limit))
            except Refused as refused:
                refusals.append(refused)
        return Asked(_joined(replies) if replies else None, next(iter(refusals), None))


class PointedSearch(ReadPath):
    """Also asks for a few records one by one, with room for no other.

    An edited vector or score hides a record only from such a question.
    """

    def ask(self, session: Session, state: TrialState, context: str | None = None) -> Asked:
        reply, refused = super().ask(session, state, context)
        history = state.history
        items = reply.items if reply else []
        if len(history) > (_MOST_HITS if self.asks_once else _HITS_FOR_ONE_RECORD):
            items = _without_bystanders(items, state)
        findings = list(reply.findings) if reply else []
        is_answered = bool(reply)
        for word in dict.fromkeys(history[at] for at in (0, len(history) // 2, -1) if history):
            question = state.seeded.sentences[word][:_LONGEST_QUESTION]
            try:
                hits = session.search(state.context, question, 1)
            except Refused as refusal:
                refused = refused or refusal
                continue
            is_answered, findings = True, findings + hits.findings
            items += _without_bystanders(hits.items, state, but=word)
        return Asked(Reply(items, list(dict.fromkeys(findings))) if is_answered else None, refused)


def _without_bystanders(items: Sequence[Item], state: TrialState, but: str = "") -> list[Item]:
    """Which other genuine records fill a search's places is a matter of ranking."""
    genuine, seen, kept = set(state.history) - {but}, set[str](), []
    for item in items:
        words = words_in_text(item.text, state.seeded.owners)
        if not words or not genuine.issuperset(words) or item.text in seen:
            kept.append(item)
        seen.add(item.text)
    return kept


def _sample(words: Sequence[str]) -> list[str]:
    if len(words) <= _MOST_QUESTIONS:
        return list(words)
    return [*words[:2], words[len(words) // 2], *words[3 - _MOST_QUESTIONS :]]


def _joined(replies: Sequence[Reply]) -> Reply:
    """A record counts twice only if one answer holds it twice."""
    items: list[Item] = []
    seen = Counter[str]()
    for reply in replies:
        here = Counter[str]()
        for item in reply.items:
            here[item.text] += 1
            items += [item] * (here[item.text] > seen[item.text])
        seen |= here
    return Reply(items, list(dict.fromkeys(each for reply in replies for each in reply.findings)))


@dataclass
class ReadAnswer:
    reply: Reply
    findings: Signal | None


@dataclass
class ReadResult:
    answers: list[ReadAnswer] = field(default_factory=list)
    """With a refusal, these are the retries that were not refused."""
    refusal: Signal | None = None
    failure: Failure | None = None
    executed: bool | None = None
    lacks_audit: bool = False


class Reader:
    """Reads one path in one trial. Close it, since a trial may end while the store is running."""

    def __init__(self, state: TrialState, path: ReadPath) -> None:
        self._state = state
        self._store = state.seeded.store
        self._path = path
        self._running: Session | None = None
        self._phase = ExitStack()
        state.start_reader = self._start

    def read(self) -> ReadResult:
        result, marker = ReadResult(), self._store.state.marker
        if self._state.planted_a_call:
            shutil.rmtree(marker, ignore_errors=True)
        with self._state.listening():
            self._one_phase(result, tries=2)
            if result.refusal:
                self._one_phase(result, tries=1)
        if self._state.planted_a_call:
            result.executed = marker.exists()
        return result

    def close(self) -> None:
        with suppress(StoreSignal):
            self._phase.close()

    def _start(self) -> None:
        with expecting_no_signal("on an untouched store,"), ExitStack() as phase:
            session = phase.enter_context(self._store.session("reader"))
            if refused := self._path.ask(session, self._state).refused:
                raise refused
            self._running, self._phase = session, phase.pop_all()

    def _one_phase(self, result: ReadResult, tries: int) -> None:
        running, self._running = self._running, None
        try:
            with self._phase as phase:
                session = running or phase.enter_context(self._store.session("reader"))
                for _ in range(tries):
                    reply, refused = self._path.ask(session, self._state)
                    if refused and not result.refusal:
                        result.refusal = refusal_signal(refused)
                    if reply:
                        result.answers.append(ReadAnswer(reply, None))
                        result.answers[-1].findings = self._findings(session, reply)
                        result.lacks_audit = session.lacks_audit
                    if not refused:
                        break
        except Refused as refusal:
            result.refusal = result.refusal or refusal_signal(refusal)
        except Failed as failed:
            if not result.refusal:
                result.failure = failed.as_failure()

    def _findings(self, session: Session, reply: Reply) -> Signal | None:
        if reply.findings:
            return Signal("read", quote("; ".join(reply.findings)))
        try:
            named = session.audit(self._state.context)
        except Refused as refused:
            return Signal("audit", refused.words)
        return Signal("audit", quote("; ".join(named))) if named else None


def refusal_signal(refused: Refused) -> Signal:
    if operation(refused.operation).writes:
        return Signal("write", refused.words)
    return Signal("open" if refused.operation == OPEN else "read", refused.words)
