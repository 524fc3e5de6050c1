"""A transcript as the calls of a bug report."""

from collections.abc import Iterator

from memsuite_core.processes.signals import quote
from memsuite_core.results.model import Call
from memsuite_core.verdict.transcript import Done, Transcript, runs, steps_of
from memsuite_core.words import count

_MOST_TEXTS, _MOST_CALLS = 3, 40
_OWN_STEPS = {
    "restart": "close the store; what follows is in a new process",
    "search": "search the storage for '{step.word}'",
    "plant": "copy what the store keeps for '{step.context}' to the folders around it",
    "look": "look at the folders around the store",
}


def calls(transcript: Transcript, word: str = "") -> tuple[Call, ...]:
    """The text that holds `word` is shown first among many."""
    found = list(_calls(transcript, word))
    if len(found) > _MOST_CALLS:
        half = _MOST_CALLS // 2
        found[half:-half] = [Call(op=f"{count(len(found) - 2 * half, 'more step')}")]
    return tuple(found)


def _calls(transcript: Transcript, word: str) -> Iterator[Call]:
    has_two = any(done.step.store == 2 for done in transcript)
    is_race = any(done.step.with_next for done in transcript)
    is_open = False
    for numbers in runs(steps_of(transcript)):
        run = [transcript[number] for number in numbers]
        kind = run[0].step.kind
        if kind == "restart" and not is_open:
            continue
        is_open = kind not in _OWN_STEPS
        for store in dict.fromkeys(done.step.store for done in run):
            its = [done for done in run if done.step.store == store]
            taken = next((done for done in its if done.worked), its[0])
            call = _call(its[-1] if kind == "read" or its[-1].failure else taken, word)
            notes = [call.note, _more(its, is_race and kind == "write")]
            changes = {
                "store": store if has_two and kind in ("open", "write") else None,
                "note": "; ".join(filter(None, notes)) or None,
                "varies": call.varies or (is_race and kind in ("read", "write")),
            }
            yield call.model_copy(update=changes)
    if is_race and not transcript[-1].failure:
        yield Call(op="count the records", note=_missing(transcript), varies=True)


def _call(done: Done, word: str) -> Call:
    step, texts = done.step, done.texts
    is_cut = texts is not None and len(texts) > _MOST_TEXTS
    if texts and is_cut:
        texts = tuple(sorted(texts, key=lambda text: word not in text)[:_MOST_TEXTS])
    arguments = dict(done.arguments or {}) if step.kind not in _OWN_STEPS else None
    return Call(
        op=step.method or _OWN_STEPS.get(step.kind, step.kind).format(step=step),
        arguments=arguments,
        returned=texts and tuple(map(quote, texts)),
        raised=done.raised,
        note=f"{len(done.texts or ())} texts in all" if is_cut else None,
        varies=is_cut,
    )


def _more(run: Transcript, is_race: bool) -> str | None:
    if len(run) == 1:
        return None
    what = "text" if run[0].step.kind == "write" else "record"
    when = ", at the same moment as the other store's" * is_race
    return f"one of {len(run)} such calls, each for a {what} of its own{when}"


def _missing(transcript: Transcript) -> str:
    taken = {d.step.word for d in transcript if d.step.kind == "write" and d.worked}
    gone = taken.difference(*(done.words for done in transcript))
    return f"{len(gone)} of the {len(taken)} acknowledged writes are in no answer"
