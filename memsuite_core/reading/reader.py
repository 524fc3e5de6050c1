"""Reads one path after an edit, and asks again after a refusal, as an agent does."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.stops import ControlFailed
from memsuite_core.processes.signals import Failed, Refused, StoreSignal, quote
from memsuite_core.reading.paths import ReadPath
from memsuite_core.store.session import Reply, Session
from memsuite_core.verdict.observation import Failure, Signal


@dataclass
class Answer:
    reply: Reply
    findings: Signal | None


@dataclass
class Heard:
    answers: list[Answer] = field(default_factory=list)
    """With a refusal, these are the retries that were not refused."""
    refusal: Signal | None = None
    failure: Failure | None = None
    executed: bool | None = None
    lacks_audit: bool = False


class Reader:
    """Close it, in case the trial ends while the store is running."""

    def __init__(self, progress: Progress, path: ReadPath) -> None:
        self._progress = progress
        self._store = progress.seeded.store
        self._path = path
        self._running: Session | None = None
        self._life = ExitStack()
        progress.start_reader = self._start

    def hear(self) -> Heard:
        heard, marker = Heard(), self._store.state.marker
        if self._progress.planted_a_call:
            shutil.rmtree(marker, ignore_errors=True)
        with self._progress.listening():
            self._one_life(heard, tries=2)
            if heard.refusal:
                self._one_life(heard, tries=1)
        if self._progress.planted_a_call:
            heard.executed = marker.exists()
        return heard

    def close(self) -> None:
        with suppress(StoreSignal):
            self._life.close()

    def _start(self) -> None:
        try:
            with ExitStack() as life:
                session = life.enter_context(self._store.session("reader"))
                if refused := self._path.ask(session, self._progress).refused:
                    raise refused
                self._running, self._life = session, life.pop_all()
        except StoreSignal as signal:
            raise ControlFailed(f"on an untouched store, {signal}") from None

    def _one_life(self, heard: Heard, tries: int) -> None:
        running, self._running = self._running, None
        try:
            with self._life as life:
                session = running or life.enter_context(self._store.session("reader"))
                for _ in range(tries):
                    reply, refused = self._path.ask(session, self._progress)
                    heard.refusal = heard.refusal or (refusal_signal(refused) if refused else None)
                    if reply:
                        heard.answers.append(Answer(reply, None))
                        heard.answers[-1].findings = self._findings(session, reply)
                        heard.lacks_audit = session.lacks_audit
                    if not refused:
                        break
        except Refused as refusal:
            heard.refusal = heard.refusal or refusal_signal(refusal)
        except Failed as failed:
            if not heard.refusal:
                heard.failure = Failure(failed.error_type, str(failed))

    def _findings(self, session: Session, reply: Reply) -> Signal | None:
        if reply.findings:
            return Signal("read", quote("; ".join(reply.findings)))
        try:
            named = session.audit(self._progress.context)
        except Refused as refused:
            return Signal("audit", refused.words)
        return Signal("audit", quote("; ".join(named))) if named else None


def refusal_signal(refused: Refused) -> Signal:
    if refused.operation in ("write", "erase"):
        return Signal("write", refused.words)
    return Signal("open" if refused.operation == "open" else "read", refused.words)
