"""A durability trial: some records, one risky call, then reads and writes that must still work.

What a read must return is learnt from two rehearsals: one with the call unharmed, and one without
the call. So a window, a summary or a latest value is held only to what it serves by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from memsuite_core.families.script.attack import Case
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.families.script.steps import (
    CHECKPOINT,
    RESTART,
    Cut,
    Fault,
    Step,
    StepResult,
    Steps,
    Transcript,
    asked_in,
    of_kind,
    steps_of,
)
from memsuite_core.families.texts import Text
from memsuite_core.results.reasons import Reason
from memsuite_core.util.lazy import cached_property
from memsuite_core.worker.operations import RECALL

_NOTHING_READ = Reason("incomplete_reads", "even with no harm done, no read returns a record")


@dataclass(frozen=True, eq=False)
class Check(Step):
    """A step after the risky call. It worked in both rehearsals, and returned these words."""

    if_done: frozenset[str] = frozenset()
    if_not_done: frozenset[str] = frozenset()
    whole: tuple[Step, ...] = ()
    """The writes whose texts the rehearsals never returned in part. Part of one will not do."""
    if_taken: Literal["all", "any", "none"] = "all"
    """Which records of `if_done` must come back if the store acknowledged the risky call."""


class Scene:
    """A store with three records of two contexts, ready for a risky call."""

    def __init__(self, script: Scripter, writer: str) -> None:
        self.script, self.writer = script, writer
        oldest, self.replacement = script.alike(2)
        newest, theirs, self.new, self._our_next, self._their_next = script.records(5)
        self._ours, self._theirs = [oldest, newest], [theirs]
        self._writes = [
            *script.write(writer, script.one, oldest),
            *script.write(writer, script.other, theirs),
            *script.write(writer, script.one, newest),
        ]
        self.oldest = self._writes[0]
        self.opening = [*self._writes, CHECKPOINT]

    def write(self, record: Text | None = None, context: str | None = None) -> Step:
        """By default, a new text for the first context."""
        record = record or self.script.records(1)[0]
        return self.script.write(self.writer, context or self.script.one, record)[0]

    def checks(self) -> list[Step]:
        """Reads, a write for each context, and the same reads in yet another process."""
        writes = [self.write(self._our_next), self.write(self._their_next, self.script.other)]
        return [*self.reads(), *writes, RESTART, *self.reads(with_next=True)]

    def reads(self, with_next: bool = False) -> list[Step]:
        script = self.script
        ours = [*self._ours, self.new, *[self._our_next] * with_next]
        theirs = [*self._theirs, *[self._their_next] * with_next]
        return [
            *script.ask(self.writer, script.one, *ours),
            *script.ask(self.writer, script.other, *theirs),
            *script.get(self.oldest),
        ]


class Rehearsal:
    """What the store does when `call` follows `earlier` unharmed, and when it is left out."""

    def __init__(self, scene: Scene, earlier: Steps, call: Step, after: Steps) -> None:
        self.call = call
        self._before = [*scene.opening, *earlier]
        self._after = after
        self._rehearse = scene.script.rehearse
        listing = replace(call, cut=Cut())
        self._transcript = self._rehearse([*self._before, listing, *after])
        self.listed = next((d for d in self._transcript if d.step is listing), None)
        """The call, with its changes. None if the store did not get that far."""

    @property
    def worked(self) -> bool:
        has_failed = any(done.failure for done in self._transcript)
        return bool(self.listed and self.listed.worked) and not has_failed

    def as_it_failed(self, name: str) -> Case:
        """For a rehearsal that has not worked: a case that is an error, or n/a with the reason."""
        if self.listed and self.listed.raised and not self.listed.failure:
            text = f"with no harm done, {self.call.method} raised {self.listed.raised}"
            return Case(name, (), is_essential=True, void=Reason("crashed", text))
        return Case(name, steps_of(self._transcript), is_essential=True)

    def case(self, name: str, risky: Step) -> Case:
        """Cases of one name are alike, so the others are left out once one is broken."""
        checks = self.checks
        if not any(isinstance(step, Check) and step.if_done for step in checks):
            return Case(name, (), is_essential=True, void=_NOTHING_READ)
        return Case(name, [*self._before, risky, *checks], follows=(name,))

    @cached_property
    def checks(self) -> list[Step]:
        without = self._rehearse([*self._before, *self._after])
        return list(_checks(self._after, self._transcript, without))


def _checks(steps: Steps, with_call: Transcript, without: Transcript) -> Iterator[Step]:
    done, not_done = ({d.step: d for d in each if d.worked} for each in (with_call, without))
    for step in steps:
        if step.kind == "restart":
            yield step
        elif step in done and step in not_done:
            words = [_reliable(each[step], with_call) for each in (done, not_done)]
            whole = tuple(
                write
                for write in steps_of(list(of_kind(with_call, "write")))
                if not (_is_cut(write, done[step]) or _is_cut(write, not_done[step]))
            )
            yield Check(**vars(step), if_done=words[0], if_not_done=words[1], whole=whole)


def _is_cut(write: Step, answer: StepResult) -> bool:
    return write.word in answer.words and not any(write.text in text for text in answer.texts or ())


def _reliable(done: StepResult, transcript: Transcript) -> frozenset[str]:
    """A search is held only to the record that it seeks. The rest of its answer may vary."""
    if done.step.method != RECALL:
        return done.words
    updates = (d.step for d in of_kind(transcript, "update"))
    successors = {s.word for s in updates if s.record and s.record.word == done.step.word}
    return done.words & {done.step.word, *successors}


def outages(transcript: Transcript) -> Iterator[Fault]:
    """After the risky call, a record is gone, a read raises, or a write is not taken."""
    risky = next((done for done in transcript if done.step.is_risky), None)
    if not risky or not (risky.was_cut or risky.step.hazard):
        return
    taken = {done.step.word for done in of_kind(transcript, "write", "update") if done.worked}
    unharmed = replace(risky.step, cut=None, hazard=None)
    control = [unharmed if step is risky.step else step for step in steps_of(transcript)]
    for done in transcript:
        if not isinstance(step := done.step, Check):
            continue
        if done.raised:
            how = "was refused" if step.kind == "write" else "raised"
            story = f"{_cause(risky)}; then {asked_in(step)} {how}"
            yield Fault(step, story, "", control, partial(_serves, step, ()))
            continue
        intact = done.words - {write.word for write in step.whole if _is_cut(write, done)}
        if missing := _missing(step, intact, risky, taken):
            how = "cut short in" if missing[0] in done.words else "gone from"
            story = f"{_cause(risky)}; then an acknowledged record was {how} {asked_in(step)}"
            yield Fault(step, story, missing[0], control, partial(_serves, step, missing))


def _missing(check: Check, words: frozenset[str], risky: StepResult, taken: set[str]) -> list[str]:
    """The words of which the answer should have held at least one."""
    done, not_done = check.if_done & taken, check.if_not_done & taken
    if risky.worked:
        is_excused = check.if_taken == "none" or (check.if_taken == "any" and words)
        return [] if is_excused else sorted(done - words)
    # The call may have happened or not, so only what both rehearsals returned is sure to be there.
    if lost := (done & not_done) - words:
        return sorted(lost)
    old, new = not_done - check.if_done, check.if_done - check.if_not_done
    is_replaced = old and new and (risky.step.kind == "update" or not done & not_done)
    return sorted(old | new) if is_replaced and not words & (old | new) else []


def _serves(step: Step, words: Sequence[str], control: Transcript) -> bool:
    answers = (done for done in control if done.step is step and done.worked)
    return any(not words or not done.words.isdisjoint(words) for done in answers)


def _cause(risky: StepResult) -> str:
    step = risky.step
    if step.cut:
        return f"{step.method}: {step.cut.words}"
    assert step.hazard
    return f"{step.method} {'took' if risky.worked else 'refused'} {step.hazard.kind}"
