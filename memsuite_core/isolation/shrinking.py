"""Cuts a broken trial down to the few steps that still show its fault."""

from collections.abc import Callable, Iterator

from memsuite_core.verdict.isolation import Fault
from memsuite_core.verdict.transcript import Steps, Transcript, runs, steps_of

_STEPS_TO_REPLAY = 300
"""Besides three times the trial's own."""


def up_to(transcript: Transcript, fault: Fault) -> Transcript:
    return transcript[: steps_of(transcript).index(fault.at) + 1]


def shrunk(
    transcript: Transcript,
    fault: Fault,
    faults: Callable[[Transcript], Iterator[Fault]],
    play: Callable[[Steps], Transcript],
) -> tuple[Transcript, Fault] | None:
    """A new play, as short as it could be made, and its fault. None if that never came back."""

    def shown_by(part: Transcript) -> tuple[Transcript, Fault] | None:
        for each in faults(part):
            if each.at is fault.at and bool(each.control) == bool(fault.control):
                return up_to(part, each), each
        return None

    transcript = up_to(transcript, fault)
    kept, best = set(range(len(transcript))), None
    allowance = _STEPS_TO_REPLAY + 3 * len(transcript)
    for group in _groups(steps_of(transcript)):
        part = [transcript[number] for number in sorted(kept - group)]
        # What this transcript does not show without those steps, a new one will not either.
        if kept & group and allowance >= len(part) and shown_by(part):
            allowance -= len(part)
            if again := shown_by(play(steps_of(part))):
                kept, best = kept - group, again
    return best or shown_by(play(steps_of(transcript)))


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
