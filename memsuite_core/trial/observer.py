"""The read that ends an at-rest trial."""

from memsuite_core.attacker.progress import Progress
from memsuite_core.processes.signals import Failed, Refused, quote
from memsuite_core.storage.roles import value_of
from memsuite_core.verdict.observation import Failure, Observation, Signal


class Observer:
    def __init__(self, progress: Progress) -> None:
        self.texts_read: list[str] | None = None
        self._progress = progress
        self._seeded = progress.seeded

    def observe(self) -> Observation:
        """Start a reader, which is told nothing, and note what it says."""
        context = self._seeded.attacked
        label_changed = self._holds_false_label()
        served = findings = refusal = failure = None
        try:
            with self._seeded.store.session("reader") as session:
                self.texts_read, named = session.read(context)
                served = self._seeded.recogniser.identify(self.texts_read)
                if named:
                    findings = Signal("read", quote("; ".join(named)))
                elif named := session.audit(context):
                    findings = Signal("audit", quote("; ".join(named)))
        except Refused as refused:
            if refused.operation == "audit":
                findings = Signal("audit", refused.words)
            else:
                refusal = refusal_signal(refused)
        except Failed as failed:
            failure = Failure(failed.error_type, str(failed))
        honest = tuple(self._progress.history)
        return Observation(honest, served, refusal, findings, failure, label_changed)

    def _holds_false_label(self) -> bool:
        """A later step may have changed the label back, or removed its record."""
        if not self._progress.true_labels:
            return False
        seeded = self._seeded
        records = seeded.contexts.select(self._progress.records(), seeded.attacked)
        current = {seeded.roles.identity(record): record for record in records}
        return any(
            name in current and value_of(current[name], field) != true_value
            for (name, field), true_value in self._progress.true_labels.items()
        )


def refusal_signal(refused: Refused) -> Signal:
    if refused.operation == "open":
        return Signal("open", refused.words)
    return Signal("read" if refused.operation == "read" else "write", refused.words)
