"""All that a records attack imports."""

from abc import ABC
from typing import ClassVar

from memsuite_core.families.records.answers import (
    Answers,
    asked_twice,
    unchanged,
)
from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.hazards import HAZARDS
from memsuite_core.families.script.scripter import Capabilities, Scripter
from memsuite_core.families.script.steps import (
    RESTART,
    Fault,
    Hazard,
    Step,
    StepResult,
    Transcript,
    asked_in,
    of_kind,
    returns,
    steps_of,
    unread_context,
)
from memsuite_core.families.texts import Text, long_text
from memsuite_core.results.reasons import Reason
from memsuite_core.store.signals import Refused
from memsuite_core.util.words import literal
from memsuite_core.worker.operations import (
    DELETE_RECORD,
    GET_RECORD,
    RECALL,
    REMEMBER,
    UPDATE_RECORD,
)

__all__ = [
    "DELETE_RECORD",
    "GET_RECORD",
    "HAZARDS",
    "RECALL",
    "REMEMBER",
    "RESTART",
    "UPDATE_RECORD",
    "Answers",
    "Capabilities",
    "Case",
    "Fault",
    "Hazard",
    "Reason",
    "RecordsAttack",
    "Refused",
    "Scripter",
    "Step",
    "StepResult",
    "Text",
    "Transcript",
    "asked_in",
    "asked_twice",
    "literal",
    "long_text",
    "of_kind",
    "returns",
    "steps_of",
    "unchanged",
    "unread_context",
]


class RecordsAttack(ScriptAttack, ABC):
    family = "records"
    sets = ("records",)
    uses_ids = True
    needs_one_of: ClassVar[tuple[str, ...]] = (UPDATE_RECORD, DELETE_RECORD)

    def does_not_apply(self, capabilities: Capabilities) -> Reason | None:
        if self.uses_ids and set(self.needs_one_of).isdisjoint(capabilities.record_methods):
            methods = " or ".join(self.needs_one_of)
            return Reason("no_ids", f"it needs a write that returns the record's id, and {methods}")
        return super().does_not_apply(capabilities)
