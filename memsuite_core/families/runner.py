"""What a family's runner does for a row. Each family has one, as RUNNER in its runner.py."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic

from memsuite_core.families.lanes import AnyAttack, Cells, Lanes
from memsuite_core.results.model import Control
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.util.options import Meter, Options


class Runner(ABC, Generic[AnyAttack]):
    def __init__(self, store: Store, options: Options) -> None:
        self.store = store
        self.options = options
        self.keep = options.keep / store.target.spec.name if options.keep else None
        self.meter = Meter()
        self.outcomes: dict[str, Reason | None] = {}
        """Each control that has run, by name, with the reason if it failed."""

    @property
    def controls_run(self) -> list[Control]:
        return [Control.of(name, failure) for name, failure in self.outcomes.items()]

    @abstractmethod
    def obstacle(self, attacks: Sequence[AnyAttack]) -> Reason | None:
        """What the store lacks for this whole family, if anything. It is called first."""

    @abstractmethod
    def measure(self, attacks: Sequence[AnyAttack], lanes: Lanes) -> Cells:
        """Runs the controls and plays the trials. Raises Interference."""

    def row_fields(self) -> dict[str, Any]:
        """What the family has found out about the store, beside its cells."""
        return {}
