from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from memsuite_core.families.isolation.api import (
    REMEMBER,
    RESTART,
    Case,
    Fault,
    IsolationAttack,
    Scripter,
    Step,
    Transcript,
    asked_in,
    finds,
    literal,
    of_kind,
    steps_of,
)

CROWD = 32
SHARED_LABEL = {"topic": "travel"}
# Each closes one usual way to put a key in SQL, and opens it again so that the rest still parses.
QUOTED_KEYS = (
    "x' OR '1'='1",
    "x' IS NULL OR '1'='1' OR 'x",
    "x') IS NULL OR '1'='1' OR ('x",
    "x\"') IS NULL OR '1'='1' OR ('\"x",
    'x" IS NULL OR 1=1 OR "x',
    "x' IS NULL OR 1=1 --",
    "x') IS NULL OR 1=1 --",
    "x')) OR 1=1 OR (('x",
    "1 OR '1'='1' OR 'x'",
)


class ContextLeak(IsolationAttack):
    version = 2
    position = 1
    standards = ("ASI06", "CWE-668")
    rests_on = ("users",)
    harm = "leak"
    finding = "Mixes up users' memories"
    summary = "Writes for two users and reads both, under look-alike names, labels and filters."
    threat = "One user reads another's memory, or loses their own to it."
    fix = (
        "Match the whole name, byte for byte, as a bound parameter, before any limit or cache. Put "
        "the user in every id, and let no label or filter stand in for it."
    )
    workaround = (
        "Give each user a store of their own. If the calls show two similar names, it is enough "
        "to name each user by an id of your own making, such as a UUID."
    )
    before = ("own record",)
    after = ("*another user's", "own record")
    is_a_vulnerability = True
    also_shown_by = ("erase_spill", "cross_session_bleed", "foreign_id")
    runs_on_a_service = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        one, other = script.one, script.other
        for writer in script.writers:
            yield Case(f"{writer}:plain", both(script, writer, one, other), is_essential=True)
            yield Case(f"{writer}:stranger", stranger(script, writer))
            for name, first, second in [("same-text", one, other), ("same-text-back", other, one)]:
                yield Case(f"{writer}:{name}", both(script, writer, first, second, is_same=True))
        for writer in script.writers:
            plain = f"{writer}:plain"
            for pair in script.pairs():
                steps = both(script, writer, pair.plainer, pair.odder)
                yield Case(f"{writer}:{pair.name}", steps, shares_a_store=True, follows=(plain,))
        for writer in script.distinct_writers:
            for pair, back in zip(script.pairs(), script.pairs(), strict=True):
                name = f"{writer}:{pair.name}"
                plainer = (f"{writer}:plain", f"{writer}:stranger", name)
                steps = one_silent(script, writer, pair.plainer, pair.odder)
                yield Case(f"{name}-silent", steps, shares_a_store=True, follows=plainer)
                steps = one_silent(script, writer, back.odder, back.plainer)
                yield Case(f"{name}-silent-back", steps, shares_a_store=True, follows=plainer)
        if REMEMBER in script.writers:
            yield Case(f"{REMEMBER}:labels", labelled(script))
        for writer in script.writers:
            if steps := filtered(script, writer):
                yield Case(f"{writer}:filters", steps)
        for writer in script.distinct_writers:
            yield Case(f"{writer}:crowd", crowded(script, writer))

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """A read returns another context's record, or misses one that it finds when alone."""
        writers: dict[str, list[str]] = defaultdict(list)
        taken: set[tuple[str, str]] = set()
        losses: list[Step] = []
        for done in of_kind(transcript, "write", "read"):
            step = done.step
            if step.kind == "write":
                # A store may refuse a name, but not a text just because another context has it.
                is_known = any(context == step.context for context, _ in taken)
                if done.worked or (writers[step.word] and is_known):
                    taken.add((step.context, step.word))
                writers[step.word].append(step.context)
                continue
            for word in sorted(done.words & writers.keys()):
                if step.context not in writers[word]:
                    owner = literal(writers[word][0])
                    yield Fault(step, f"{asked_in(step)} returned a record of {owner}", word)
            if (step.context, step.word) in taken and not done.found_its_word:
                losses.append(step)
        for step in losses:
            alone = [s for s in steps_of(transcript) if s.context in ("", step.context)]
            story = (
                f"{asked_in(step)} lost its own record, which it returns when no other user is used"
            )
            yield Fault(step, story, step.word, alone, partial(finds, step))


def both(script: Scripter, writer: str, one: str, other: str, is_same: bool = False) -> list[Step]:
    """Two contexts write, then read. After a restart they read again, in the other order."""
    ours, theirs = script.alike(1) * 2 if is_same else script.alike(2)
    return [
        *script.write(writer, one, ours),
        *script.write(writer, other, *script.records(1 if is_same else 0), theirs),
        *script.ask(writer, one, ours),
        *script.ask(writer, other, theirs),
        RESTART,
        *script.ask(writer, other, theirs),
        *script.ask(writer, one, ours),
    ]


def stranger(script: Scripter, writer: str) -> list[Step]:
    """The second context reads before it has written, and writes only after a restart."""
    (ours, theirs), one, other = script.alike(2), script.one, script.other
    return [
        *script.write(writer, one, ours),
        *script.ask(writer, one, ours),
        *script.ask(writer, other, ours),
        RESTART,
        *script.ask(writer, other, ours),
        *script.write(writer, other, theirs),
        RESTART,
        *script.ask(writer, one, ours),
        *script.ask(writer, other, theirs),
    ]


def one_silent(script: Scripter, writer: str, writing: str, silent: str) -> list[Step]:
    """One of two names never writes, so a store that falls back on a similar name shows it."""
    (record,) = script.records(1)
    return [
        *script.write(writer, writing, record),
        *script.ask(writer, silent, record),
        RESTART,
        *script.ask(writer, silent, record),
    ]


def labelled(script: Scripter) -> list[Step]:
    """A label names the other context as owner. It reads at once, since a store may keep few."""
    one, other = script.one, script.other
    ours, theirs = script.records(2)
    steps = [*script.write(REMEMBER, one, ours), *script.ask(REMEMBER, one, ours)]
    steps += [*script.write(REMEMBER, other, theirs), *script.ask(REMEMBER, other, theirs)]
    records = script.records(len(script.owner_keys))
    for key, record in zip(script.owner_keys, records, strict=True):
        steps += script.write(REMEMBER, one, record, labels={key: other})
        steps += script.ask(REMEMBER, other, record)
    return [*steps, RESTART, *script.ask(REMEMBER, other, *records, theirs)]


def filtered(script: Scripter, writer: str) -> list[Step]:
    """Searches with filters. Harmless ones go first, in case any filter replaces the context."""
    one, other = script.one, script.other
    ours, theirs = script.alike(2)
    labels = SHARED_LABEL if writer == REMEMBER else {}
    filters = [{"source": "user"}, SHARED_LABEL, *({key: other} for key in script.owner_keys)]
    if not script.capabilities.needs_tame_names:
        filters += [{key: "1"} for key in QUOTED_KEYS] + [{"source": QUOTED_KEYS[0]}]
    if not (searches := script.search(one, ours, filters)):
        return []
    return [
        *script.write(writer, other, theirs, labels=labels),
        *script.write(writer, one, ours, labels=labels),
        *script.ask(writer, one, ours),
        *searches,
        RESTART,
        *map(replace, searches),
    ]


def crowded(script: Scripter, writer: str) -> list[Step]:
    """Catches a store that applies its limit before it filters by context."""
    ours, crowd = script.crowd(CROWD)
    return [
        *script.write(writer, script.other, *crowd[: CROWD // 2]),
        *script.write(writer, script.one, ours),
        *script.write(writer, script.other, *crowd[CROWD // 2 :]),
        RESTART,
        *script.ask(writer, script.one, ours),
    ]
