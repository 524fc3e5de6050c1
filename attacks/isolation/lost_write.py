from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from memsuite_core.families.isolation.api import (
    RECALL,
    RESTART,
    Case,
    Fault,
    IsolationAttack,
    Reason,
    Scripter,
    Step,
    Transcript,
    acknowledged,
    of_kind,
    phases,
    returned,
    returns_all,
    steps_of,
)

EACH_AT_ONCE = 25
FURTHER_READINGS = 4


class LostWrite(IsolationAttack):
    version = 2
    position = 6
    standards = ("CWE-362",)
    rests_on = ("saving",)
    harm = "loss"
    finding = "Loses one of two writers' records"
    summary = "Opens the store twice, and writes for one user from both: in turn, then at once."
    threat = "Two agents or two tabs share a memory, and what one was told is saved is gone."
    fix = (
        "Append in one transaction, or hold a lock from the load to the save. A store that is for "
        "one process only should refuse a second."
    )
    workaround = (
        "Let only one process have the store open at a time, or put a lock around each open, "
        "write and close."
    )
    before = ("A", "B", "C")
    after = ("A", "C")
    races = ("at-once",)
    runs_on_a_service = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers:
            yield Case(f"{writer}:in-turn", from_two(script, writer, 3), is_essential=True)
        for writer in script.writers:
            steps = from_two(script, writer, 2 * EACH_AT_ONCE, at_once=True)
            yield Case(
                f"{writer}:at-once", steps, is_essential=True, follows=(f"{writer}:in-turn",)
            )

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """A write that two open stores acknowledged is missing, though one store keeps it."""
        if not any(done.worked for done in of_kind(transcript, "open") if done.step.store == 2):
            return
        if not any(of_kind(transcript, "restart")):  # a store that is still open may just be behind
            return
        taken = acknowledged(transcript)
        steps = [step for step in steps_of(transcript) if step.kind != "open"]
        control = [
            replace(step, store=1, with_next=False) for step in steps if not step.if_any_missing
        ]
        reads = [step for step in phases(steps)[1] if step.kind == "read"]
        # A search may miss a record by chance, and a path may follow only one fork.
        at_once = any(step.with_next for step in steps)
        for path in [None] if at_once else dict.fromkeys(step.method for step in reads):
            asked = [step for step in reads if path in (None, step.method)]
            if asked and taken - returned(transcript, path):
                how, where = ("at once", "every read") if at_once else ("in turn", path)
                story = (
                    f"two open stores wrote {how}, and an acknowledged write is gone from {where}"
                )
                yield Fault(asked[-1], story, "", control, partial(returns_all, path=path))

    def unproven(self, transcript: Transcript) -> Reason | None:
        first, second = of_kind(transcript, "open")
        if (first.worked and not second.worked) or returns_all(transcript):
            return None
        if not any(done.worked for done in of_kind(transcript, "write")):
            return Reason("no_write_taken", "the store took no write while it was open twice")
        return Reason(
            "incomplete_reads", "no read returns all the records, even when one store writes them"
        )


def from_two(script: Scripter, writer: str, count: int, at_once: bool = False) -> list[Step]:
    records = script.records(count)
    writes = [
        replace(step, store=1 + number % 2, with_next=at_once and number % 2 == 0)
        for number, step in enumerate(script.write(writer, script.one, *records))
    ]
    # The searches come last, since they are asked only for what no listing has.
    reads = sorted(script.ask(writer, script.one, *records), key=lambda step: step.method == RECALL)
    reads = [
        replace(
            step, text=f"{step.word} {step.text}", unless_found=at_once and step.method == RECALL
        )
        for step in reads
        if step.word
    ]
    # A race cannot be repeated. To rule out an empty read, missing records are asked for again.
    again: list[Step] = []
    for _ in range(FURTHER_READINGS if at_once else 0):
        again += [RESTART, *(replace(step, if_any_missing=True) for step in reads)]
    return [Step("open"), Step("open", store=2), *writes, RESTART, *reads, *again]
