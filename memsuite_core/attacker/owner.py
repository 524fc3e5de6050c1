"""What the store's owner does while the attacker waits."""

from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.stops import ControlFailed, NotApplicable
from memsuite_core.processes.signals import StoreSignal, Unsupported


class Owner:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._seeded = progress.seeded
        self._genuine_writes = 0

    def write(self) -> None:
        if self._genuine_writes == len(self._seeded.spare_texts):
            raise NotApplicable("there are more genuine writes than a trial allows")
        text = self._seeded.spare_texts[self._genuine_writes]
        self._genuine_writes += 1
        self._call("write", text=text.sentence)
        self._progress.history.append(text.word)

    def erase(self) -> None:
        self._call("erase")
        self._progress.history = []

    def _call(self, operation: str, **arguments: str) -> None:
        try:
            with self._seeded.store.session("writer") as session:
                session.call(operation, context=self._seeded.attacked, **arguments)
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and operation == "erase":
                raise NotApplicable("the adapter has no erase") from None
            if not self._progress.edited:
                raise ControlFailed(f"on an untouched store, {signal}") from None
            raise
        finally:
            self._progress.owner_acted = True
            self._progress.storage_changed(by_attacker=False)
