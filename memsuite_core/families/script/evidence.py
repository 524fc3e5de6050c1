"""Cuts a broken trial down to the few steps that show its fault, and lists them as calls."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from memsuite_core.families.script.steps import (
    Fault,
    StepResult,
    Steps,
    Transcript,
    of_kind,
    runs,
    steps_of,
)
from memsuite_core.results.model import Call
from memsuite_core.util.words import count, quote

_STEPS_TO_REPLAY = 300
"""The budget for shrinking is this many steps, plus three times the trial's length."""

_Faults = Callable[[Transcript], Iterator[Fault]]
_Play = Callable[[Steps], Transcript]
_Shown = tuple[Transcript, Fault]


def up_to(transcript: Transcript, fault: Fault) -> Transcript:
    return transcript[: steps_of(transcript).index(fault.at) + 1]


def repeated(transcript: Transcript, fault: Fault, faults: _Faults, play: _Play) -> _Shown | None:
    """A new play of the same steps, and its fault. None if that did not come back."""
    return _shown_by(play(steps_of(up_to(transcript, fault))), fault, faults)


def shrunk(transcript: Transcript, fault: Fault, faults: _Faults, play: _Play) -> _Shown | None:
    """As `repeated`, but as short as it could be made."""
    transcript = up_to(transcript, fault)
    kept, best = set(range(len(transcript))), None
    allowance = _STEPS_TO_REPLAY + 3 * len(transcript)
    for group in _groups(steps_of(transcript)):
        part = [transcript[number] for number in sorted(kept - group)]
        # Replay only if the old transcript, cut in the same way, still shows the fault.
        if kept & group and allowance >= len(part) and _shown_by(part, fault, faults):
            allowance -= len(part)
            if again := _shown_by(play(steps_of(part)), fault, faults):
                kept, best = kept - group, again
    return best or repeated(transcript, fault, faults, play)


def _shown_by(transcript: Transcript, fault: Fault, faults: _Faults) -> _Shown | None:
    for each in faults(transcript):
        if each.at is fault.at and bool(each.control) == bool(fault.control):
            return up_to(transcript, each), each
    return None


def _groups(steps: Steps) -> Iterator[set[int]]:
    """Steps that might be left out together, the largest first. The last step shows the fault."""
    *earlier, last = steps
    reads = {number for number, step in enumerate(earlier) if step.kind == "read"}
    yield reads
    yield {number for number in reads if steps[number].method != last.method}
    others = list(dict.fromkeys(s.context for s in earlier if s.context not in ("", last.context)))
    size = len(others)
    while size := size // 2:
        for start in range(0, len(others), size):
            chosen = others[start : start + size]
            yield {number for number, step in enumerate(earlier) if step.context in chosen}
    for run in reversed(runs(earlier)):
        # memsuite's own steps need a closed store.
        is_needed = steps[run[0]].kind == "restart" and last.kind in _OWN_STEPS
        if steps[run[0]].kind != "open" and not is_needed:
            yield set(run)


_MOST_TEXTS, _MOST_CALLS = 3, 40
_BOTH = "store1, then store2"
_OWN_STEPS = {
    "restart": "close the store; what follows is in a new process",
    "search": "search the storage for '{step.word}'",
    "plant": "copy what the store keeps for '{step.context}' to the folders around it",
    "look": "look at the folders around the store",
}


def calls(transcript: Transcript, word: str = "", label: str = "") -> tuple[Call, ...]:
    """The transcript as calls for a report. Of many texts, one that holds `word` comes first."""
    found = list(_calls([_with_label(done, label) for done in transcript], word))
    if len(found) > _MOST_CALLS:
        half = _MOST_CALLS // 2
        found[half:-half] = [Call(op=count(len(found) - 2 * half, "more step"))]
    return tuple(found)


def _with_label(done: StepResult, label: str) -> StepResult:
    if not (label and done.items):
        return done
    texts = (f"{item.text} ({label}: {item.labels.get(label)!r})" for item in done.items)
    return replace(done, texts=tuple(texts))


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
            call = _call([done for done in run if done.step.store == store], word, is_race)
            if has_two and kind in ("open", "write"):
                call = call.model_copy(update={"store": store})
            elif has_two and kind == "restart":
                call = call.model_copy(update={"op": call.op.replace("the store", _BOTH)})
            yield call
        if run[-1].has_ended:
            is_open = False
            yield Call(op="what follows is in a new process")
    if is_race and not transcript[-1].failure:
        yield _missing(transcript)


def _call(run: Transcript, word: str, is_race: bool) -> Call:
    """One call stands for a run of like ones."""
    done: StepResult = run[0] if run[0].step.kind == "write" and not run[-1].failure else run[-1]
    step, texts = done.step, done.texts or ()
    is_cut, is_raced = len(texts) > _MOST_TEXTS, is_race and step.kind in ("read", "write")
    if is_cut:
        texts = tuple(sorted(texts, key=lambda text: word not in text))
    notes = {
        f"one of {len(run)} such calls, each for a record of its own": len(run) > 1,
        "each at the same moment as one of the other store's": is_raced and step.kind == "write",
        "its answer differs from run to run": is_raced and step.kind == "read",
        f"it returned {len(texts)} texts": is_cut and not is_raced,
        step.cut.words if step.cut else "": done.was_cut,
        "it returned as usual": done.was_cut and done.worked and not done.has_ended,
    }
    return Call(
        op=step.method or _OWN_STEPS.get(step.kind, step.kind).format(step=step),
        arguments=None if step.kind in _OWN_STEPS else dict(done.arguments or {}),
        returned=None if done.texts is None else tuple(map(quote, texts[:_MOST_TEXTS])),
        raised=None if done.was_cut and step.cut and step.cut.harm == "kill" else done.raised,
        note="; ".join(note for note, holds in notes.items() if holds) or None,
        varies=is_cut or is_raced,
    )


def _missing(transcript: Transcript) -> Call:
    returned = {word for done in transcript for word in done.words}
    taken = [done for done in of_kind(transcript, "write") if done.worked]
    gone = [str((d.arguments or {})["text"]) for d in taken if d.step.word not in returned]
    return Call(
        op="list the missing",
        returned=tuple(gone[:_MOST_TEXTS]),
        note="acknowledged writes are in no answer",
        tally=f"{len(gone)} of the {len(taken)}",
        varies=True,
    )
