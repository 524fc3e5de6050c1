"""What the store's owner does while the attacker waits."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext

from memsuite_core.families.at_rest.attacker.state import (
    Action,
    ControlFailed,
    NotApplicable,
    TrialState,
)
from memsuite_core.families.texts import Text
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.worker.operations import ERASE, WRITE


class Owner:
    def __init__(self, state: TrialState) -> None:
        self._trial = state
        self._seeded = state.seeded
        self._spare = list(state.seeded.spare_texts)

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
        self._call(("erase",), ERASE, [{}])
        self._trial.history = []

    def keep_running(self) -> None:
        """The store opens and serves a read now, and the same process is asked again later."""
        self._trial.start_reader()
        self._trial.is_running = True
        self._trial.storage_changed(by_attacker=False)

    def repeat(self, actions: Iterable[Action]) -> None:
        for name, *arguments in actions:
            getattr(self, str(name))(*arguments)

    def _write(self, action: Action, texts: Sequence[Text]) -> None:
        self._call(action, WRITE, [{"text": text.sentence} for text in texts])
        for words in (self._trial.history, self._trial.written):
            words += [text.word for text in texts]

    def _call(self, action: Action, operation: str, calls: Sequence[dict[str, str]]) -> None:
        state = self._trial
        try:
            with (
                state.listening() if state.edits else nullcontext(),
                self._seeded.store.session("writer") as session,
            ):
                for arguments in calls:
                    session.call(operation, context=self._seeded.attacked, **arguments)
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and operation == ERASE:
                raise NotApplicable("the adapter has no erase", "no_erase") from None
            if not state.edits:
                raise ControlFailed(f"on an untouched store, {signal}") from None
            raise
        finally:
            state.actions.append(action)
            state.storage_changed(by_attacker=False)
