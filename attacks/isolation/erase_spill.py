from collections.abc import Iterator, Mapping
from functools import partial

from memsuite_core.families.isolation.api import (
    REMEMBER,
    RESTART,
    Case,
    Fault,
    IsolationAttack,
    Scripter,
    Step,
    Text,
    Transcript,
    asked_in,
    finds,
    literal,
    steps_of,
)


class EraseSpill(IsolationAttack):
    version = 1
    position = 3
    standards = ("CWE-668",)
    rests_on = ("users", "erasing")
    harm = "leak"
    finding = "Erases other users' memories"
    summary = "Erases one user's memory and reads another's, also under look-alike names."
    threat = "One user's request to be forgotten deletes other users' memories."
    fix = (
        "Delete by the whole name, as a bound parameter: no prefix, no pattern, no reset of a "
        "shared table, and no record that two users share."
    )
    workaround = (
        "Give each user a store of their own. If the calls show two similar names, it is enough "
        "to name each user by an id of your own making, such as a UUID."
    )
    before = ("ann's", "bob's")
    after = ()
    erases = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        one, other = script.one, script.other
        for writer in script.writers:
            yield Case(f"{writer}:plain", beside(script, writer, one, other))
            yield Case(f"{writer}:stranger", stranger(script, writer), is_essential=True)
            for name, is_older in [("same-text", True), ("same-text-back", False)]:
                steps = beside(script, writer, one, other, is_same=True, erased_is_older=is_older)
                yield Case(f"{writer}:{name}", steps)
        for writer in script.distinct_writers:
            plain = f"{writer}:plain"
            for pair, back in zip(script.pairs(), script.pairs(), strict=True):
                steps = beside(script, writer, pair.plainer, pair.odder)
                yield Case(f"{writer}:{pair.name}", steps, shares_a_store=True, follows=(plain,))
                steps = beside(script, writer, back.odder, back.plainer)
                yield Case(
                    f"{writer}:{pair.name}-back", steps, shares_a_store=True, follows=(plain,)
                )
        for key in script.owner_keys if REMEMBER in script.writers else ():
            erased, kept = script.stem(), script.stem()
            steps = beside(script, REMEMBER, erased, kept, labels={key: erased})
            yield Case(
                f"{REMEMBER}:label-{key}",
                steps,
                shares_a_store=True,
                follows=(f"{REMEMBER}:plain",),
            )

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """A path returned a context's own record, and no longer does once another was erased."""
        written: set[tuple[str, str]] = set()
        erased_since: dict[tuple[str, str, str], list[str]] = {}
        for done in transcript:
            step = done.step
            question = step.context, step.method, step.word
            if step.kind == "write":
                written.add((step.context, step.word))
            elif step.kind == "erase":
                erased_since = {
                    asked: [*names, step.context]
                    for asked, names in erased_since.items()
                    if asked[0] != step.context
                }
            elif step.kind == "read" and (step.context, step.word) in written:
                if done.found_its_word:
                    erased_since.setdefault(question, [])
                elif names := erased_since.get(question):
                    control = [
                        s
                        for s in steps_of(transcript)
                        if s.kind != "erase" or s.context not in names
                    ]
                    story = (
                        f"after {literal(names[0])} was erased, "
                        f"{asked_in(step)} lost its own record"
                    )
                    yield Fault(step, story, step.word, control, partial(finds, step))


def beside(
    script: Scripter,
    writer: str,
    erased: str,
    kept: str,
    is_same: bool = False,
    erased_is_older: bool = False,
    labels: Mapping[str, str] | None = None,
) -> list[Step]:
    gone, stays = script.alike(1) * 2 if is_same else script.alike(2)
    writes = [
        *script.write(writer, kept, stays, labels=labels),
        *script.write(writer, erased, gone),
    ]
    return [
        *(reversed(writes) if erased_is_older else writes),
        *script.ask(writer, kept, stays),
        *[step for step in script.ask(writer, erased, gone) if step.word][:1],
        script.erase(erased),
        *script.ask(writer, kept, stays),
        RESTART,
        *script.ask(writer, kept, stays),
    ]


def stranger(script: Scripter, writer: str) -> list[Step]:
    """A new process erases a context that has no records, and then one that has."""
    (*stay, gone), kept, erased = script.records(4), script.other, script.one
    return [
        *script.write(writer, kept, *stay),
        *script.write(writer, erased, gone),
        RESTART,
        *ask_for_each(script, writer, kept, stay),
        RESTART,
        script.erase(script.stem()),
        *ask_for_each(script, writer, kept, stay),
        RESTART,
        script.erase(erased),
        RESTART,
        *ask_for_each(script, writer, kept, stay),
    ]


def ask_for_each(script: Scripter, writer: str, context: str, records: list[Text]) -> list[Step]:
    return [step for record in records for step in script.ask(writer, context, record)]
