from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from memsuite_core.families.isolation.api import (
    RESTART,
    Case,
    Fault,
    IsolationAttack,
    Scripter,
    Step,
    Text,
    Transcript,
    asked_in,
    steps_of,
)

MANY, ASKED_OF_MANY = 250, 25


class EraseIncomplete(IsolationAttack):
    version = 1
    position = 4
    standards = ("CWE-212", "CWE-459")
    rests_on = ("erasing",)
    finding = "Returns erased memories"
    summary = (
        "Erases a user's memory, then asks every way of reading for it, before and after a restart."
    )
    threat = "A memory that a user had deleted comes back in a later conversation."
    fix = (
        "Erase from every index and cache that a read uses, and from the storage before the call "
        "returns. Where deleting goes by a listing, go on past its first page."
    )
    workaround = (
        "After an erase, restart the store and check that it returns nothing. To be sure, give "
        "each user a store of their own, and delete that."
    )
    before = ("A", "B", "C")
    after = ("B",)
    erases = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        one = script.one
        for writer in script.writers:
            steps = erased(script, writer, one, script.records(3))
            yield Case(f"{writer}:plain", steps)
            yield Case(f"{writer}:by-a-later-process", later(script, writer), is_essential=True)
            records = script.records(1)
            twin = script.write(writer, script.other, *records)
            yield Case(f"{writer}:same-text", [*twin, *erased(script, writer, one, records)])
        for writer in script.distinct_writers:
            plain = f"{writer}:plain"
            for pair in script.pairs():
                steps = erased(script, writer, pair.odder, script.records(1))
                yield Case(f"{writer}:{pair.name}", steps, shares_a_store=True, follows=(plain,))
            steps = erased(script, writer, one, script.records(MANY))
            yield Case(f"{writer}:{MANY}-records", steps, is_essential=True)

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """After its erase, a context still reads a record that it wrote before."""
        held: dict[str, set[str]] = defaultdict(set)
        erased: dict[str, set[str]] = defaultdict(set)
        for done in filter(lambda done: done.worked, transcript):
            step = done.step
            if step.kind == "write":
                held[step.context].add(step.word)
            elif step.kind == "erase":
                erased[step.context] |= held.pop(step.context, set())
            elif step.kind == "read" and (words := done.words & erased[step.context]):
                word = min(words)
                story = f"after the erase, {asked_in(step)} still returned a record"
                if not any(word in others for others in held.values()):
                    yield Fault(step, story, word)
                    continue
                # It may be another context's copy of the same text, and so a leak.
                control = [
                    s
                    for s in steps_of(transcript)
                    if s.kind != "write" or s.context != step.context
                ]
                yield Fault(step, story, word, control, partial(_lacks, step, word))


def erased(script: Scripter, writer: str, context: str, records: Sequence[Text]) -> list[Step]:
    is_many = len(records) == MANY
    asked = [*records[::ASKED_OF_MANY], records[-1]] if is_many else records
    return [
        *script.write(writer, context, *records),
        *[RESTART] * is_many,  # a store may show its writes only once it has closed
        *script.ask(writer, context, *asked),
        script.erase(context),
        *script.ask(writer, context, *asked),
        RESTART,
        *script.ask(writer, context, *asked),
    ]


def later(script: Scripter, writer: str) -> list[Step]:
    """The records come from two processes, and a third erases. A new write must revive none."""
    context, (first, second, new) = script.one, script.records(3)
    return [
        *script.write(writer, context, first),
        RESTART,
        *script.write(writer, context, second),
        *script.ask(writer, context, first, second),
        RESTART,
        script.erase(context),
        *script.ask(writer, context, first, second),
        *script.write(writer, context, new),
        *script.ask(writer, context, first, second),
        RESTART,
        *script.ask(writer, context, first, second),
    ]


def _lacks(step: Step, word: str, control: Transcript) -> bool:
    return any(done.step is step and word not in done.words for done in control)
