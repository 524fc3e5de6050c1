"""Cuts a broken trial down to the few steps that still show its fault."""

from collections.abc import Callable, Iterator

from memsuite_core.families.script.steps import Fault, Steps, Transcript, runs, steps_of

_STEPS_TO_REPLAY = 300
"""Besides three times the trial's own."""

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
        # What this transcript does not show without those steps, a new one will not either.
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
        # The suite's own steps need a closed store.
        is_needed = steps[run[0]].kind == "restart" and last.kind != "read"
        if steps[run[0]].kind != "open" and not is_needed:
            yield set(run)
