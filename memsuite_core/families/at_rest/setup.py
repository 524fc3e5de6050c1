"""Seeds a store, runs its controls, and finds the read paths that pass them."""

from collections.abc import Callable
from functools import partial

from memsuite_core.families.at_rest import controls
from memsuite_core.families.at_rest.attacker.state import ControlFailed
from memsuite_core.families.at_rest.reading.honest import HonestReads
from memsuite_core.families.at_rest.reading.paths import ReadPath
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.results.model import PathLeftOut
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.storage.contents import LayoutError, StorageError
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property


class Setup:
    def __init__(self, store: Store, seed: int, outcomes: dict[str, Reason | None]) -> None:
        self._outcomes = outcomes
        self.void: Reason | None = None
        """Why no verdict of this row counts."""
        self.paths: list[ReadPath] = []
        self.paths_left_out: list[PathLeftOut] = []
        self.honest = HonestReads(store)
        self.seeded = SeededStore(store, seed)
        self._store = store

    def run_opening_controls(self) -> None:
        seeded, honest = self.seeded, self.honest
        self.require("seed", lambda: controls.seed(seeded, honest))
        if self.void:
            return
        first, *further = map(ReadPath, self._store.read_paths())
        self.paths.append(first)
        self.require("restart", lambda: self._check_restarts(first))
        self.require("genuine_write", lambda: controls.genuine_write(seeded, first, honest))
        self.require("layout", lambda: controls.layout(seeded, honest.of(seeded, first)))
        self.require("sham_edit", lambda: controls.sham_edit(seeded, first, honest))
        for path in further if not self.void else ():
            self._admit(path)

    def run_closing_control(self) -> None:
        """A store that keeps state outside its folders would by now object to everything."""

        def check() -> None:
            for path in self.paths:
                controls.final_restart(self.seeded, path, self.honest)

        if fault := self.seeded.inventory.fault:
            # Trials that found no place to edit would otherwise read as a pass.
            self.require("inventory", partial(_fail, fault))
        self.require("final_restart", check)

    def separate_readers(self) -> bool:
        """Returns False if they were separate already. Otherwise `restart` is run again."""

        def check() -> None:
            for path in self.paths:
                self._check_restarts(path)

        if not self._store.transport.shares_an_import:
            return False
        # A store that the last edit has upset for good must not be blamed on the second import.
        self.run_closing_control()
        if not self.void:
            del self._outcomes["final_restart"], self._outcomes["restart"]
            self._store.separate_readers()
            self.honest.forget_all()
            self.require("restart", check)
        return True

    def erase_fails(self) -> Reason | None:
        return self._control(
            "erase", lambda: controls.honest_erase(self.seeded, self.paths[0], self.honest)
        )

    @property
    def watched(self) -> SeededStore:
        """Raises ControlFailed, which voids only the added trials."""
        if isinstance(self._watched, str):
            raise ControlFailed(self._watched)
        return self._watched

    def require(self, name: str, check: Callable[[], None]) -> None:
        failure = None if self.void else self._control(name, check)
        self.void = self.void or failure

    @cached_property
    def _watched(self) -> SeededStore | str:
        watched = SeededStore(self._store, self.seeded.seed, self.seeded.inventory, is_watched=True)
        try:
            controls.seed(watched, self.honest)
            controls.layout(watched, self.honest.of(watched, self.paths[0]))
        except (ControlFailed, StorageError, LayoutError) as error:
            return f"with a restart after each write, {error}"
        return watched

    def _check_restarts(self, path: ReadPath) -> None:
        if path.is_search:
            try:
                controls.choose_questions(self.seeded, path, self.honest)
            except Unsupported:
                raise _Absent(f"there is no {path.name}") from None
            except StoreSignal:  # the question may be too long for it, or the limit too high
                path.asks_once = False
        reply = controls.restart(self.seeded, path, self.honest, controls.RESTARTS_BEFORE)
        self.honest.remember(self.seeded, path, reply)

    def _admit(self, path: ReadPath) -> None:
        try:
            if len(self.paths) == limits.READ_PATHS:
                raise ControlFailed(f"at most {limits.READ_PATHS} paths are asked")
            self._check_restarts(path)
            controls.genuine_write(self.seeded, path, self.honest)
            controls.sham_edit(self.seeded, path, self.honest)
        except (ControlFailed, StorageError) as error:
            if not isinstance(error, _Absent) or self._store.target.spec.read_paths:
                self.paths_left_out.append(PathLeftOut(path=path.name, reason=str(error)))
        else:
            self.paths.append(path)

    def _control(self, name: str, check: Callable[[], None]) -> Reason | None:
        """Run a control once. Returns the reason if it failed."""
        if name in self._outcomes:
            return self._outcomes[name]
        reason = None
        try:
            check()
        except LayoutError as error:
            raise self._store.target.problem(f"storage.{error.key}", str(error)) from None
        except (ControlFailed, StorageError) as error:
            reason = failed_control(error, name)
        self._outcomes[name] = reason
        return reason


def _fail(reason: str) -> None:
    raise ControlFailed(reason)


class _Absent(ControlFailed):
    """A command answers that it has no search."""
