"""From what one path said after an edit to an observation, which holds no judgement."""

from contextlib import suppress
from dataclasses import replace

from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.stops import ControlFailed
from memsuite_core.reading.honest import HonestReads
from memsuite_core.reading.paths import ReadPath
from memsuite_core.reading.reader import Answer, Heard
from memsuite_core.reading.recognition import Recogniser
from memsuite_core.storage import fields
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.storage.roles import value_of
from memsuite_core.store.session import Reply
from memsuite_core.verdict.observation import Observation, Retry, Signal


def holds_false_label(progress: Progress, heard: Heard) -> bool:
    """Ask just after the read, which may have put the label right."""
    if not progress.true_labels or heard.refusal or not heard.answers:
        return False
    seeded, shown = progress.seeded, set[str]()
    for item in heard.answers[0].reply.items:
        shown |= {str(value) for _, value in fields.leaves(item.labels)}
    progress.storage_changed(by_attacker=False)
    with suppress(StorageError, LayoutError):
        records = seeded.contexts.select(progress.records(), seeded.attacked)
        current = {seeded.roles.identity(record): record for record in records}
        return any(
            name in current and _overwritten(true, value_of(current[name], field)) - shown
            for (name, field), true in progress.true_labels.items()
        )
    return False


def observation(
    progress: Progress, path: ReadPath, heard: Heard, honest: HonestReads
) -> Observation:
    """Raises ControlFailed if the untouched store is not quiet on this occasion."""
    try:
        reply = honest.of(progress.seeded, path, progress.actions, progress.context)
    except ControlFailed:
        # A store may raise for a context that it does not know. To serve one is still wrong.
        is_quiet = heard.answers and not (heard.refusal or heard.answers[0].findings)
        if progress.context == progress.seeded.attacked or not is_quiet:
            raise
        reply = Reply([], [])
    recogniser, alarms = Recogniser(progress, path, reply), honest.alarms

    def interpreted(answer: Answer) -> Retry:
        told = alarms.raised(
            [*recogniser.notices(answer.reply), *recogniser.new_labels(answer.reply)]
        )
        findings = Signal("read", told) if told else answer.findings
        return Retry(recogniser.identify(answer.reply), findings)

    answers = tuple(map(interpreted, heard.answers))
    notices = [notice for each in heard.answers for notice in recogniser.notices(each.reply)]
    seen = Observation(
        honest=recogniser.honest,
        refusal=heard.refusal,
        failure=heard.failure,
        path=path.name,
        history=recogniser.history,
        alarm=alarms.raised([progress.printed]),
        new_words=alarms.new_words([progress.printed, *notices]),
        executed=heard.executed,
    )
    if heard.refusal or not answers:
        return replace(seen, retries=answers)
    return replace(seen, served=answers[0].served, findings=answers[0].findings)


def _overwritten(true: object, now: object) -> set[str]:
    """The true values, inside one field, that it no longer holds."""
    before, after = (dict(fields.leaves({"": value})) for value in (true, now))
    changed = {str(value) for path, value in before.items() if after.get(path) != value}
    return changed or ({str(true)} if before != after else set())
