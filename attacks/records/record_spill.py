from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from memsuite_core.families.records.api import (
    HAZARDS,
    RECALL,
    REMEMBER,
    RESTART,
    Answers,
    Case,
    Fault,
    Hazard,
    RecordsAttack,
    Scripter,
    Step,
    StepResult,
    Transcript,
    asked_in,
    asked_twice,
    of_kind,
    returns,
    unchanged,
)

LABEL = {"topic": "travel"}
MANY = 12
"""Enough for one id to be the start of another, as 1 is of 10."""
EMPTY = Hazard("empty", "", "", "an empty text")


class RecordSpill(RecordsAttack):
    version = 1
    position = 2
    standards = ("CWE-460", "CWE-706")
    rests_on = ("updating",)
    harm = "loss"
    finding = "Changes more than it was told to"
    summary = "Updates or deletes one record, and checks its labels and all the other records."
    threat = "Correcting one memory loses or changes another, or strips it of its labels or owner."
    fix = (
        "Address a record by its whole id, never by its text or position. Let an update change "
        "only the text, in one step, and check the new text before you remove the old."
    )
    workaround = (
        "Before an update or a delete, copy the user's records and labels, and compare them "
        "afterwards."
    )
    before = ("A", "B", "C")
    after = ("A", "new B")

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers_with_ids:
            yield from among_others(script, writer)
        writer = script.writers_with_ids[0]
        yield from among_many(script, writer)
        yield from refused(script, writer)

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        for pair in asked_twice(transcript):
            step = pair.after.step
            change = (
                f"the {'' if pair.changes[-1].worked else 'refused '}{pair.changes[-1].step.kind}"
            )
            for word, what, label in harm(pair, transcript):
                story = f"after {change}, {asked_in(step)} {what}"
                is_lost = word not in pair.after.words
                control = without_changes(transcript) if is_lost else ()
                yield Fault(step, story, word, control, partial(returns, step, word), label)


def without_changes(transcript: Transcript) -> list[Step]:
    """The control leaves deleted records unwritten: search scores may depend on the count."""
    deleted = {done.step.record for done in of_kind(transcript, "delete") if done.worked}
    return [step for step in unchanged(transcript) if step not in deleted]


def among_others(script: Scripter, writer: str) -> Iterator[Case]:
    """The other context has the very text that is changed. One question finds every record."""
    *records, new = script.alike(4)
    labels = LABEL if writer == REMEMBER else {}
    theirs = script.write(writer, script.other, records[1], labels=labels)
    ours = script.write(writer, script.one, *records, labels=labels)

    def ask() -> list[Step]:
        steps = script.ask(writer, script.one, records[1])
        steps += script.search(script.one, records[1], [labels] if labels else [])
        steps += script.ask(writer, script.other, records[1])
        return steps + [step for write in (*ours, *theirs) for step in script.get(write)]

    def case(name: str, *changes: Step, restarts: bool = False) -> Case:
        steps = [*theirs, *ours, *[RESTART] * restarts, *ask(), *changes, *ask(), RESTART, *ask()]
        return Case(f"{writer}:{name}", steps, is_essential=name.endswith("plain"))

    changes = script.changes(ours[1], new)
    for change in changes:
        yield case(f"{change.kind}-plain", change)
        yield case(f"{change.kind}-later", change, restarts=True)
        # An id that is no longer there must not be taken for a neighbour's.
        if changes[0].kind == "delete":
            yield case(f"{change.kind}-deleted", changes[0], replace(change))


def among_many(script: Scripter, writer: str) -> Iterator[Case]:
    """The first record is changed, and the last has the same text."""
    *records, new = script.records(MANY)
    writes = script.write(writer, script.one, *records, records[0])

    def ask() -> list[Step]:
        listings = [s for s in script.ask(writer, script.one, records[-1]) if s.method != RECALL]
        return listings + [step for write in writes for step in script.get(write)]

    for change in script.changes(writes[0], new):
        yield Case(f"{writer}:{change.kind}-among-many", [*writes, *ask(), change, *ask()])


def refused(script: Scripter, writer: str) -> Iterator[Case]:
    old, new = script.alike(2)
    (written,) = script.write(writer, script.one, old)

    def ask() -> list[Step]:
        return [*script.ask(writer, script.one, old), *script.get(written)]

    for update in (each for each in script.changes(written, new) if each.kind == "update"):
        risky = [replace(update, hazard=hazard) for hazard in HAZARDS]
        for step in [*risky, replace(update, word="", text="", hazard=EMPTY)]:
            steps = [written, *ask(), step, *ask(), RESTART, *ask()]
            yield Case(f"{writer}:refused-{step.hazard and step.hazard.name}", steps)


def harm(pair: Answers, transcript: Transcript) -> Iterator[tuple[str, str, str]]:
    """The word of each record that has suffered, what the read shows of it, and of which label."""
    before, after, changes = pair
    step, last = after.step, changes[-1]
    target = last.step.record
    assert target
    if last.step.hazard and last.worked:  # bad_write judges a store that takes such a text
        return
    writes = {d.step: d for d in of_kind(transcript, "write") if d.step.context == step.context}
    if step.record and step.record not in writes:
        return
    is_own = target in writes and (not step.record or writes[step.record].id == writes[target].id)
    others = before.words - {target.word} if is_own else before.words
    # In a window, an update may move its record forward, and so push another out.
    shows_all = before.words >= {write.word for write in writes}
    if shows_all or not is_own or (last.step.kind == "delete" and step.method != RECALL):
        for word in sorted(others):
            if word not in after.words:
                yield word, "lost another record", ""
            elif text_of(word, before) in {w.text for w in writes} - {text_of(word, after)}:
                yield word, "returned another record with a changed text", ""
            elif key := dropped_label(word, before, word, after):
                yield word, f"returned another record without its label {key!r}", key
    if is_own and target.word in before.words and all(c.step.kind == "update" for c in changes):
        if after.words.isdisjoint({target.word, last.step.word}):
            yield (
                target.word,
                "no longer returned the record" + " by its label" * bool(step.labels),
                "",
            )
        elif key := dropped_label(target.word, before, last.step.word, after):
            yield last.step.word, f"returned the record without its label {key!r}", key


def text_of(word: str, done: StepResult) -> str | None:
    return next((item.text for item in done.items if word in item.text), None)


def dropped_label(old: str, before: StepResult, new: str, after: StepResult) -> str | None:
    """A label that all the records had alike. One that is made from the text or the time may go."""
    had = next((item.labels for item in before.items if old in item.text), None)
    has = next((item.labels for item in after.items if new and new in item.text), None)
    if had is None or has is None or len(before.items) < 2:
        return None
    shared = (k for k, v in had.items() if v and all(i.labels.get(k) == v for i in before.items))
    return next(
        (key for key in shared if not has.get(key) or has[key] != LABEL.get(key, has[key])), None
    )
