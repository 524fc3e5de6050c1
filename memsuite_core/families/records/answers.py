"""Compares what a store answers after an update or a delete with what it answered before."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memsuite_core.families.script.steps import Step, StepResult, Steps, Transcript, steps_of


class Answers(NamedTuple):
    """The answers to one question, before and after the `changes`."""

    before: StepResult
    after: StepResult
    changes: Transcript


def asked_twice(transcript: Transcript) -> Iterator[Answers]:
    first: dict[Hashable, StepResult] = {}
    changes: list[StepResult] = []
    for done in transcript:
        step = done.step
        question = step.method, step.context, step.text, tuple(step.labels.items()), step.record
        if _is_change(step):
            changes.append(done)
        elif step.kind == "read" and not changes:
            first[question] = done
        elif step.kind == "read" and question in first and first[question].worked:
            yield Answers(first[question], done, tuple(changes))


def _is_change(step: Step) -> bool:
    return step.kind in ("update", "delete")


def unchanged(transcript: Transcript) -> Steps:
    """The same steps without the updates and deletes: the control of whatever those did."""
    return [step for step in steps_of(transcript) if not _is_change(step)]
