"""All that a durability attack imports."""

from abc import ABC
from collections.abc import Iterator

from memsuite_core.families.durability.points import Bounds, Trace, cut_cases
from memsuite_core.families.durability.trial import Check, Rehearsal, Scene, outages
from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.hazards import HAZARDS, MEGABYTE
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.families.script.steps import RESTART, Cut, Fault, Step, Transcript
from memsuite_core.results.reasons import Reason
from memsuite_core.store.interception.system_calls import SystemCall
from memsuite_core.worker.operations import RECALL

__all__ = [
    "HAZARDS",
    "MEGABYTE",
    "RECALL",
    "RESTART",
    "Bounds",
    "Case",
    "Check",
    "Cut",
    "DurabilityAttack",
    "Reason",
    "Rehearsal",
    "Scene",
    "Scripter",
    "Step",
    "SystemCall",
    "Trace",
    "cut_cases",
]


class DurabilityAttack(ScriptAttack, ABC):
    family = "durability"
    sets = ("durability",)
    before = ("A", "B", "C")
    after = ()

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        return outages(transcript)

    def is_whole(self, transcript: Transcript) -> bool:
        """A program that exits over a ruined file has failed the read, as one that raises has."""
        return all(done.failure.error_type == "Exit" for done in transcript if done.failure)

    def unproven(self, transcript: Transcript) -> Reason | None:
        if any(done.was_cut or done.step.hazard for done in transcript):
            return None
        return Reason("point_missed", "this time, the call did not reach the point to cut it at")
