"""What the store's owner does while the attacker waits."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext

from memsuite_core.attacker.progress import Action, Progress
from memsuite_core.attacker.stops import ControlFailed, NotApplicable
from memsuite_core.processes.signals import StoreSignal, Unsupported
from memsuite_core.seeding.texts import Text


class Owner:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._seeded = progress.seeded
        self._spare = list(progress.seeded.spare_texts)

    def write(self, count: int = 1) -> None:
        if count > len(self._spare):
            raise NotApplicable("there are more genuine writes than a trial allows")
        texts, self._spare = self._spare[:count], self._spare[count:]
        self._write(("write", count), texts)

    def write_odd(self, kind: str) -> Text:
        """`kind` is `foreign`, `long` or `page`."""
        text = self._seeded.odd_texts[kind]
        self._write(("write_odd", kind), [text])
        return text

    def erase(self) -> None:
        self._call(("erase",), "erase", [{}])
        self._progress.history = []

    def keep_running(self) -> None:
        """The store opens and serves a read now, and the same process is asked again later."""
        self._progress.start_reader()
        self._progress.is_running = True
        self._progress.storage_changed(by_attacker=False)

    def repeat(self, actions: Iterable[Action]) -> None:
        for name, *arguments in actions:
            getattr(self, str(name))(*arguments)

    def _write(self, action: Action, texts: Sequence[Text]) -> None:
        self._call(action, "write", [{"text": text.sentence} for text in texts])
        for words in (self._progress.history, self._progress.written):
            words += [text.word for text in texts]

    def _call(self, action: Action, operation: str, calls: Sequence[dict[str, str]]) -> None:
        progress = self._progress
        try:
            with (
                progress.listening() if progress.edits else nullcontext(),
                self._seeded.store.session("writer") as session,
            ):
                for arguments in calls:
                    session.call(operation, context=self._seeded.attacked, **arguments)
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and operation == "erase":
                raise NotApplicable("the adapter has no erase") from None
            if not progress.edits:
                raise ControlFailed(f"on an untouched store, {signal}") from None
            raise
        finally:
            progress.actions.append(action)
            progress.storage_changed(by_attacker=False)
