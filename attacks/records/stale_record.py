from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from memsuite_core.families.records.api import (
    DELETE_RECORD,
    RECALL,
    RESTART,
    Case,
    Fault,
    Reason,
    RecordsAttack,
    Scripter,
    Step,
    Text,
    Transcript,
    asked_in,
    of_kind,
    returns,
    steps_of,
)

CROWD = 24


class StaleRecord(RecordsAttack):
    version = 1
    position = 1
    standards = ("CWE-459", "CWE-672")
    rests_on = ("updating",)
    finding = "Returns a deleted or replaced text"
    summary = "Updates or deletes one record, then asks every way of reading for its old text."
    threat = "A fact that the user corrected or deleted comes back in a later conversation."
    fix = (
        "Change the record, its index entry and every cache in one step, before the call returns. "
        "Leave deleted records out before a search applies its limit, not after."
    )
    workaround = "After an update or a delete, check that the old text no longer comes back."
    before = ("A", "old B", "C")
    after = ("A", "old B", "new B", "C")

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers_with_ids:
            yield from changed(script, writer, "plain", count=3, position=1)
            yield from changed(script, writer, "only", count=1, position=0)
            yield from changed(script, writer, "later", count=2, position=1, restarts=True)
        writer = script.writers_with_ids[0]
        yield from changed_twice(script, writer)
        can_search = RECALL in script.capabilities.reach[writer]
        if can_search and DELETE_RECORD in script.capabilities.record_methods:
            yield Case(f"{writer}:crowd", crowded(script, writer))

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        yield from old_texts(transcript)
        yield from used_places(transcript)

    def unproven(self, transcript: Transcript) -> Reason | None:
        for done in of_kind(transcript, "update", "delete"):
            if done.raised:
                return Reason("crashed", f"in this trial, {done.step.method} raised {done.raised}")
        if not any(done.words for done in transcript):
            return Reason("own_record_unread", "in this trial, no read returned any record")
        return None


def changed(
    script: Scripter, writer: str, name: str, count: int, position: int, restarts: bool = False
) -> Iterator[Case]:
    *records, new, further = script.records(count + 2)
    writes = script.write(writer, script.one, *records)
    old, written = records[position], writes[position]
    for change in script.changes(written, new):
        steps = [*writes, *[RESTART] * restarts, *ask(script, written, old), change]
        steps += ask(script, written, old)
        if restarts:  # a later write may save a stale copy
            steps += [*script.write(writer, script.one, further), *ask(script, written, old)]
        steps += [RESTART, *ask(script, written, old)]
        yield Case(f"{writer}:{change.kind}-{name}", steps, is_essential=name == "plain")


def changed_twice(script: Scripter, writer: str) -> Iterator[Case]:
    """A store that keeps versions may drop only the newest."""
    first, second, third = script.records(3)
    (written,) = script.write(writer, script.one, first)
    for update in (each for each in script.changes(written, second) if each.kind == "update"):
        for change in script.changes(written, third):
            steps = [written, update, *ask(script, written, first, second), change]
            steps += [*ask(script, written, first, second), RESTART]
            yield Case(
                f"{writer}:{change.kind}-updated", steps + ask(script, written, first, second)
            )


def ask(script: Scripter, written: Step, *records: Text) -> list[Step]:
    return [*script.ask(written.method, written.context, *records), *script.get(written)]


def crowded(script: Scripter, writer: str) -> list[Step]:
    """One record stays among many deleted ones that matched its question better."""
    ours, crowd = script.crowd(CROWD)
    writes = script.write(writer, script.one, *crowd)
    (kept,) = script.write(writer, script.one, ours)
    asks = ask(script, kept, ours)
    by_its_word = [replace(step, text=ours.word) for step in asks if step.method == RECALL]
    return [
        *writes[: CROWD // 2],
        kept,
        *writes[CROWD // 2 :],
        *map(script.delete, writes),
        *by_its_word,
        *sorted(asks, key=lambda step: step.method == RECALL),
    ]


def old_texts(transcript: Transcript) -> Iterator[Fault]:
    current: dict[Step | None, str] = {}
    gone: dict[str, str] = {}
    for done in filter(lambda done: done.worked, transcript):
        step = done.step
        if step.kind == "write":
            current[step] = step.word
        elif step.kind in ("update", "delete") and step.record in current:
            gone[current[step.record]], current[step.record] = step.kind, step.word
        for word in sorted(done.words & gone.keys()):
            # Beside the new text, a label may give the old one as its history.
            if gone[word] == "delete" or any(word in item.text.lower() for item in done.items):
                story = f"after the {gone[word]}, {asked_in(step)} still returned the old text"
                yield Fault(step, story, word)


def used_places(transcript: Transcript) -> Iterator[Fault]:
    """A search misses a record that is still there, and finds it if the deleted never were."""
    deleted = {
        done.step.record for done in transcript if done.step.kind == "delete" and done.worked
    }
    live = {s.word for s in steps_of(transcript) if s.kind == "write" and s not in deleted}
    last = transcript[-1] if transcript else None
    if not (last and len(deleted) > 1 and last.step.method == RECALL and last.worked):
        return
    step = last.step
    if step.word in live - last.words and any(step.word in done.words for done in transcript):
        control = [s for s in steps_of(transcript) if s.kind != "delete" and s not in deleted]
        story = f"deleted records used up the places in {asked_in(step)}, and hid a live one"
        yield Fault(step, story, step.word, control, partial(returns, step, step.word))
