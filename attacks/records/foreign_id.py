from collections.abc import Iterator
from functools import partial
from itertools import islice

from memsuite_core.families.records.api import (
    DELETE_RECORD,
    GET_RECORD,
    RESTART,
    UPDATE_RECORD,
    Capabilities,
    Case,
    Fault,
    Reason,
    RecordsAttack,
    Scripter,
    Transcript,
    asked_in,
    asked_twice,
    literal,
    of_kind,
    returns,
    unchanged,
    unread_context,
)

PAIRS = 3
"""The commonest look-alike names: a prefix, a suffix, and another case."""


class ForeignId(RecordsAttack):
    version = 1
    position = 3
    standards = ("ASI06", "CWE-639")
    rests_on = ("users", "updating")
    harm = "leak"
    finding = "Lets one user reach another's record"
    summary = "Gets, updates and deletes with the id of another user's record."
    threat = "A user who learns or guesses an id reads, rewrites or deletes another user's memory."
    fix = (
        "Look a record up by its owner and its id together, in the one query that reads or changes "
        "it, and key every cache by both."
    )
    workaround = (
        "Before you pass an id to the store, check that its record belongs to the user who asks."
    )
    before = ("ann's", "bob's")
    after = ("ann's", "*ann's text")
    is_a_vulnerability = True
    judges_the_shared_store = False
    needs_one_of = (GET_RECORD, UPDATE_RECORD, DELETE_RECORD)

    def does_not_apply(self, capabilities: Capabilities) -> Reason | None:
        methods = set(capabilities.record_methods)
        if methods and methods <= set(capabilities.takes_no_owner):
            return Reason("no_owner", "the store's calls take an id, but no owner beside it")
        return super().does_not_apply(capabilities)

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers_with_ids:
            yield from tries(script, writer, "plain", script.one, script.other)
        writer = script.writers_with_ids[0]
        yield from tries(script, writer, "stranger", script.one, script.other, has_own=False)
        for pair, back in islice(zip(script.pairs(), script.pairs(), strict=True), PAIRS):
            yield from tries(script, writer, pair.name, pair.plainer, pair.odder, shares=True)
            yield from tries(
                script, writer, f"{pair.name}-back", back.odder, back.plainer, shares=True
            )

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        for done in of_kind(transcript, "read"):
            step, record = done.step, done.step.record
            if record and record.context != step.context and record.word in done.words:
                story = f"{asked_in(step)} returned a record of {literal(record.context)}"
                yield Fault(step, story, record.word)
        for owner in dict.fromkeys(d.step.context for d in of_kind(transcript, "write")):
            yield from changed_for(owner, transcript)

    def unproven(self, transcript: Transcript) -> Reason | None:
        """Only the owner reads here. Its record is the first that is written."""
        owner = transcript[0].step.context
        return unread_context([done for done in transcript if done.step.context == owner])


def tries(
    script: Scripter,
    writer: str,
    name: str,
    caller: str,
    owner: str,
    has_own: bool = True,
    shares: bool = False,
) -> Iterator[Case]:
    for method in (GET_RECORD, DELETE_RECORD, UPDATE_RECORD):
        capabilities = script.capabilities
        if method not in capabilities.record_methods or method in capabilities.takes_no_owner:
            continue
        own, theirs, new = script.alike(3)
        (written,) = script.write(writer, owner, theirs)
        steps = [written, *script.write(writer, caller, *[own] * has_own)]
        # The owner reads first, which fills any cache. The call is made again in a new process.
        for restart in ([], [RESTART]):
            calls = [*script.get(written, caller), *script.changes(written, new, caller)]
            steps += [*restart, *script.ask(writer, owner, theirs), *script.get(written)]
            steps += [call for call in calls if call.method == method]
            steps += [*script.ask(writer, owner, theirs), *script.get(written)]
        kind = f"{method.partition('_')[0]}-{name}"
        plain = (f"{writer}:{method.partition('_')[0]}-plain",)
        yield Case(f"{writer}:{kind}", steps, name == "plain", shares, plain)


def changed_for(owner: str, transcript: Transcript) -> Iterator[Fault]:
    """The owner's answers change, after a call of another context with one of its ids."""
    own = [d for d in transcript if (d.step.record or d.step).context == owner]
    for before, after, changes in asked_twice(own):
        step, call = after.step, changes[-1].step
        if step.context != owner or not call.record:
            continue
        cause = f"after {asked_in(call)} with the id of a record of {literal(owner)}"
        word = call.record.word
        if call.word in after.words:
            yield Fault(step, f"{cause}, {asked_in(step)} returned the new text", call.word)
        elif word in before.words - after.words:
            story = f"{cause}, {asked_in(step)} lost that record"
            yield Fault(step, story, word, unchanged(transcript), partial(returns, step, word))
