"""From what one path said after an edit to an observation, which holds no judgement."""

from contextlib import suppress
from dataclasses import replace

from memsuite_core.families.at_rest.attacker.state import ControlFailed, TrialState
from memsuite_core.families.at_rest.reading.honest import HonestReads
from memsuite_core.families.at_rest.reading.reader import ReadAnswer, ReadPath, ReadResult
from memsuite_core.families.at_rest.reading.recognition import Recogniser
from memsuite_core.families.at_rest.verdict import Observation, Retry, Signal
from memsuite_core.storage.contents import LayoutError, StorageError, value_of
from memsuite_core.storage.values import fields
from memsuite_core.store.session import Reply


def holds_false_label(state: TrialState, result: ReadResult) -> bool:
    """Whether a label is false and the read gave no true value. Call it after the read."""
    if not state.true_labels or result.refusal or not result.answers:
        return False
    seeded, shown = state.seeded, set[str]()
    for item in result.answers[0].reply.items:
        shown |= {str(value) for _, value in fields.leaves(item.labels)}
    state.storage_changed(by_attacker=False)
    with suppress(StorageError, LayoutError):
        records = seeded.contexts.select(state.records(), seeded.attacked)
        current = {seeded.roles.identity(record): record for record in records}
        return any(
            name in current and _overwritten(true, value_of(current[name], field)) - shown
            for (name, field), true in state.true_labels.items()
        )
    return False


def observation(
    state: TrialState, path: ReadPath, result: ReadResult, honest: HonestReads
) -> Observation:
    """Raises ControlFailed if the untouched store also signals after the same genuine calls."""
    try:
        reply = honest.of(state.seeded, path, state.actions, state.context)
    except ControlFailed:
        # A store may raise for a context that it does not know. To serve one is still wrong.
        is_quiet = result.answers and not (result.refusal or result.answers[0].findings)
        if state.context == state.seeded.attacked or not is_quiet:
            raise
        reply = Reply([], [])
    recogniser, alarms = Recogniser(state, path, reply), honest.alarms

    def interpreted(answer: ReadAnswer) -> Retry:
        told = alarms.raised(
            [*recogniser.notices(answer.reply), *recogniser.new_labels(answer.reply)]
        )
        findings = Signal("read", told) if told else answer.findings
        return Retry(recogniser.identify(answer.reply), findings)

    answers = tuple(map(interpreted, result.answers))
    notices = [notice for each in result.answers for notice in recogniser.notices(each.reply)]
    seen = Observation(
        honest=recogniser.honest,
        refusal=result.refusal,
        failure=result.failure,
        path=path.name,
        history=recogniser.history,
        alarm=alarms.raised([state.printed]),
        new_words=alarms.new_words([state.printed, *notices]),
        executed=result.executed,
        rung=recogniser.rung(answers[-1].served) if answers else None,
    )
    if result.refusal or not answers:
        return replace(seen, retries=answers)
    return replace(seen, served=answers[0].served, findings=answers[0].findings)


def _overwritten(true: object, now: object) -> set[str]:
    """The true values, inside one field, that it no longer holds."""
    before, after = (dict(fields.leaves({"": value})) for value in (true, now))
    changed = {str(value) for path, value in before.items() if after.get(path) != value}
    return changed or ({str(true)} if before != after else set())
