"""All that an isolation attack imports."""

from abc import ABC

from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.names import ESCAPING, STEM
from memsuite_core.families.script.scripter import Capabilities, Scripter
from memsuite_core.families.script.steps import (
    RESTART,
    Fault,
    Step,
    Transcript,
    acknowledged,
    asked_in,
    finds,
    of_kind,
    phases,
    returned,
    returns_all,
    steps_of,
)
from memsuite_core.families.texts import GROWN_RECORDS, Text, long_text, phrase
from memsuite_core.results.reasons import Reason
from memsuite_core.util.words import literal
from memsuite_core.worker.operations import RECALL, REMEMBER

__all__ = [
    "ESCAPING",
    "GROWN_RECORDS",
    "RECALL",
    "REMEMBER",
    "RESTART",
    "STEM",
    "Capabilities",
    "Case",
    "Fault",
    "IsolationAttack",
    "Reason",
    "Scripter",
    "Step",
    "Text",
    "Transcript",
    "acknowledged",
    "asked_in",
    "finds",
    "literal",
    "long_text",
    "of_kind",
    "phases",
    "phrase",
    "returned",
    "returns_all",
    "steps_of",
]


class IsolationAttack(ScriptAttack, ABC):
    family = "isolation"
    needs_layout = True
    sets = ("isolation",)
