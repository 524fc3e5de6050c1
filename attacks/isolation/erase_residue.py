from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from memsuite_core.families.isolation.api import (
    GROWN_RECORDS,
    RESTART,
    Case,
    Fault,
    IsolationAttack,
    Reason,
    Scripter,
    Step,
    Text,
    Transcript,
    long_text,
    of_kind,
    phrase,
)

MANY = 40
FIRST_ROUND_NUMBER = 10
LONG_TEXT = 20_000


class EraseResidue(IsolationAttack):
    version = 2
    position = 5
    standards = ("CWE-212", "CWE-459")
    finding = "Keeps erased text in its storage"
    summary = "Erases a user's memory, closes the store, and searches its live data for the text."
    threat = "What a user had deleted stays in the storage and its backups, for whoever holds them."
    fix = (
        "Delete the text from every table, key and file that took a copy: histories, queues, "
        "journals and logs. Where a trail must stay, keep a digest in it."
    )
    workaround = (
        "If erased text must leave the disk, give each user a store of their own and delete that, "
        "or clear the place that is named."
    )
    before = ("record", "its copy")
    after = ("its copy",)
    erases = True
    needs_storage = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers:
            yield Case(f"{writer}:plain", by_a_later_process(script, writer), is_essential=True)
            yield Case(f"{writer}:by-the-writer", at_once(script, writer, script.one, 3))
        for writer in script.distinct_writers:
            yield Case(f"{writer}:{MANY}-records", at_once(script, writer, script.one, MANY))
            plain = f"{writer}:by-the-writer"
            smaller = (f"{writer}:plain", plain, f"{writer}:{MANY}-records")
            yield Case(f"{writer}:grown", once_grown(script, writer), follows=smaller)
            for pair in script.pairs():
                steps = at_once(script, writer, pair.odder, 1)
                yield Case(f"{writer}:{pair.name}", steps, shares_a_store=True, follows=(plain,))

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """The storage holds the text of a record whose context was erased."""
        held: dict[str, set[str]] = defaultdict(set)
        erased: set[str] = set()
        for done in filter(lambda done: done.worked, transcript):
            step = done.step
            if step.kind == "write":
                held[step.context].add(step.word)
            elif step.kind == "erase":
                erased |= held.pop(step.context, set())
            elif step.kind == "search" and step.word in erased and done.texts:
                story = f"after the erase and a clean close, the text is in {', '.join(done.texts)}"
                yield Fault(step, story, step.word)

    def unproven(self, transcript: Transcript) -> Reason | None:
        early = list(takewhile(lambda done: done.step.kind != "erase", transcript))
        before = list(of_kind(early, "search"))
        if before and not any(done.texts or done.doubt for done in before):
            return Reason(
                "text_unseen", "the text cannot be seen in the storage even before the erase"
            )
        doubt = next((done.doubt for done in transcript[len(early) :] if done.doubt), None)
        return super().unproven(transcript) or (Reason("not_searched", doubt) if doubt else None)


def searches(records: list[Text]) -> list[Step]:
    return [Step("search", word=record.word, text=phrase(record)) for record in records]


def by_a_later_process(script: Scripter, writer: str) -> list[Step]:
    """Includes the control: before the erase, reads and the storage search must find the texts."""
    *records, stays = script.records(4)
    return [
        *script.write(writer, script.other, stays),
        *script.write(writer, script.one, *records),
        RESTART,
        *searches(records),
        RESTART,
        *script.ask(writer, script.one, *records),
        script.erase(script.one),
        RESTART,
        *searches(records),
    ]


def once_grown(script: Scripter, writer: str) -> list[Step]:
    """A store may archive its records at some number of them, or keep a long text apart."""
    *records, last = script.records(GROWN_RECORDS)
    records.append(long_text(last, LONG_TEXT))
    return [
        *script.write(writer, script.one, *records[:FIRST_ROUND_NUMBER]),
        RESTART,
        *script.write(writer, script.one, *records[FIRST_ROUND_NUMBER:]),
        RESTART,
        script.erase(script.one),
        RESTART,
        *searches(records),
    ]


def at_once(script: Scripter, writer: str, context: str, count: int) -> list[Step]:
    records = script.records(count)
    return [
        *script.write(writer, context, *records),
        script.erase(context),
        RESTART,
        *searches(records),
    ]
