"""The points at which a call is cut: which calls, which of their changes, and in what words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from memsuite_core.families.durability.trial import Rehearsal, Scene
from memsuite_core.families.script.attack import Case
from memsuite_core.families.script.sampling import spread
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.families.script.steps import RESTART, Cut, Step, Steps
from memsuite_core.results.reasons import Reason
from memsuite_core.store.interception.system_calls import Point, SystemCall
from memsuite_core.util.words import count, printable

_LATER_WRITES = 12
# A UUID; or a run of letters and digits that has a digit, other than one at its end as in sqlite3.
_RANDOM = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?<![^\W_])(?![a-z]+\d?(?![^\W_]))[^\W_]*\d[^\W_]*"
)


class Bounds(NamedTuple):
    """At how many points one call is cut, if it has that many."""

    fewest: int
    most: int
    by_pairs: bool = False
    """If true, a system call's kind also depends on the system call just before it."""


class Trace:
    """What one call did to the store's files and its server, in order."""

    def __init__(self, changes: Sequence[SystemCall]) -> None:
        self.all = changes
        gone = {each.file for each in changes if each.verb in ("renaming", "removing")}
        self._temporary = gone & {each.file for each in changes if each.is_exclusive}

    def points(self, counts: Callable[[SystemCall], bool], bounds: Bounds) -> list[int]:
        """The first and the last of each kind of change. Others fill up, evenly spread."""
        numbers = [number for number, change in enumerate(self.all) if counts(change)]
        kinds = {n: (n and bounds.by_pairs and self.doing(n - 1), self.doing(n)) for n in numbers}
        firsts = {kinds[number]: number for number in reversed(numbers)}
        lasts = {kinds[number]: number for number in numbers}
        chosen = spread(sorted({*firsts.values(), *lasts.values()}), bounds.most)
        others = [number for number in numbers if number not in chosen]
        return sorted(chosen + spread(others, bounds.fewest - len(chosen)))

    def doing(self, number: int, after: int | None = None) -> str:
        """One change in words. After a change to the same file, that file is "it"."""
        change = self.all[number]
        if change.verb == "sending":
            return "sending to its server"
        last = None if after is None else self.all[after]
        is_same = last and (last.new_name or last.file) == change.file
        target = f" to {self._name(change.new_name)}" * bool(change.new_name)
        return f"{change.verb} {'it' if is_same else self._name(change.file)}{target}"

    def again(self, number: int) -> str:
        """Tells a change from earlier ones that have the same words."""
        earlier = sum(self.doing(each) == self.doing(number) for each in range(number))
        return f" (after {count(earlier, 'such call')})" if earlier else ""

    def point(self, number: int) -> Point:
        change = self.all[number]
        is_steady = self._name(change.file) == change.file.removeprefix("store/")
        like = Point(change.verb, change.file if is_steady else None, 0)
        return like._replace(number=sum(map(like.fits, self.all[: number + 1])))

    def _name(self, file: str) -> str:
        """A name without what differs from run to run."""
        if file in self._temporary:
            return "a lock file" if "lock" in PurePath(file).name else "a temporary file"
        if file in ("store", "private"):
            return f"the folder {file}"
        name = re.sub(r"\*(?:[-_.]\*)+", "*", _RANDOM.sub("*", file.removeprefix("store/")))
        return printable(name)


Cuts = Callable[[Trace], Iterator[tuple[str, Cut]]]
"""For a call's changes: each cut, with the start of its kind of trial."""


def cut_cases(script: Scripter, cuts: Cuts, if_none: Reason) -> Iterator[Case]:
    """A case for each cut of each call that changes the store. `if_none`: a write has no point."""
    seen: set[str] = set()
    for writer in script.writers_to_cut:
        scene = Scene(script, writer)
        for earlier, call in _calls(scene, seen):
            rehearsal = Rehearsal(scene, earlier, call, [RESTART, *scene.checks()])
            is_first = not seen
            listed = rehearsal.listed
            if not (listed and rehearsal.worked):
                if is_first:
                    yield rehearsal.as_it_failed(f"{writer}:unharmed")
                    return
                continue
            changes = Trace(listed.changes)
            found = list(cuts(changes))
            if is_first and (listed.doubt or not found):
                void = _unseen(listed.doubt) if listed.doubt or not listed.changes else if_none
                yield Case(f"{writer}:in-write", (), is_essential=True, void=void)
                return
            is_new = not seen >= (doings := _doings(call, changes))
            seen |= doings
            for kind, cut in found if is_new else ():
                yield rehearsal.case(f"{writer}:{kind}-in-{call.kind}", replace(call, cut=cut))


def _calls(scene: Scene, seen: set[str]) -> Iterator[tuple[Steps, Step]]:
    """Each call to cut, after the steps that its process makes first."""
    script = scene.script
    yield (), scene.write(scene.new)
    if scene.writer != script.writers[0]:
        return
    # The first call of a process often sets files up, and those points have been tried by now.
    warm_up = [scene.write(context=script.other)]
    changes = script.changes(scene.oldest, scene.replacement)
    if script.capabilities.gets_fewer_trials:
        yield from ((warm_up, change) for change in changes if change.kind == "update")
        return
    if script.capabilities.can_erase:
        yield warm_up, script.erase(script.one)
    yield from ((warm_up, change) for change in changes)
    # A later write may do more, such as start a new file or compact an old one.
    writes = [replace(scene.write(each), cut=Cut()) for each in script.records(_LATER_WRITES)]
    played = [done for done in script.rehearse([*scene.opening, *writes]) if done.step.cut]
    for number, done in enumerate(played):
        if not seen >= _doings(done.step, Trace(done.changes)):
            yield [replace(step, cut=None) for step in writes[:number]], scene.write(scene.new)
            return


def _doings(call: Step, changes: Trace) -> set[str]:
    return {f"{call.kind}: {changes.doing(number)}" for number in range(len(changes.all))}


def _unseen(obstacle: str | None) -> Reason:
    if obstacle:
        text = f"no call was cut short, since memsuite cannot intercept system calls: {obstacle}"
        return Reason("no_interception", text)
    text = "no call was cut short, since a write made no system call on the store's files or server"
    return Reason("no_change_seen", text)
