from collections.abc import Iterator
from dataclasses import replace

from memsuite_core.families.durability.api import (
    HAZARDS,
    MEGABYTE,
    RECALL,
    RESTART,
    Case,
    Check,
    DurabilityAttack,
    Rehearsal,
    Scene,
    Scripter,
    Step,
)


class BadWrite(DurabilityAttack):
    version = 1
    position = 3
    standards = ("CWE-20", "CWE-755")
    rests_on = ("saving",)
    harm = "loss"
    finding = "Does not survive an odd text"
    summary = "Writes half a surrogate pair, a NUL and a megabyte. Then it reads and writes."
    threat = "One odd message, such as a cut-off emoji, makes a whole memory unreadable."
    fix = (
        "Encode and check a text before you touch a file or a cache, and refuse it there. A read "
        "must be able to load whatever a write has taken."
    )
    workaround = (
        "Before you save a text, limit its length, and remove NUL and any unpaired surrogate."
    )

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers_to_cut:
            scene = Scene(script, writer)
            same_process = [*scene.reads(), scene.write(context=script.other)]
            after = [*same_process, RESTART, *scene.checks()]
            rehearsal = Rehearsal(scene, (), scene.write(scene.new), after)
            if not rehearsal.worked:
                yield rehearsal.as_it_failed(f"{writer}:unharmed")
                continue
            for hazard in HAZARDS:
                if hazard is MEGABYTE and writer not in script.distinct_writers:
                    continue
                risky = replace(rehearsal.call, hazard=hazard)
                case = rehearsal.case(f"{writer}:{hazard.name}", risky)
                if hazard is MEGABYTE:
                    case = replace(case, steps=list(with_room_for_it(case, risky)))
                yield case


def with_room_for_it(case: Case, risky: Step) -> Iterator[Step]:
    """A long text may push its context's records out of a window, or keep newer ones from it.

    So if the store takes it, that context must only return something, once it has written again.
    """
    has_written = False
    for step in case.steps:
        if not (isinstance(step, Check) and step.context == risky.context):
            yield step
            continue
        has_written |= step.kind == "write"
        is_bound = has_written and step.method != RECALL
        yield replace(step, if_taken="any" if is_bound else "none")
