"""Plays an attack's cases, runs the controls of what they show, and gives each its verdict."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.evidence import calls, repeated, shrunk, up_to
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.steps import RESTART, Fault, Step, Steps, Transcript, phases
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.results.trial_kinds import is_listed
from memsuite_core.store.turns import alone
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property

_MOST_ERRORS, _MOST_CONTROLS, _MOST_JAMS = 2, 8, 8
_FEWEST_RACES, _MOST_RACES, _SECONDS_FOR_RACES = 2, 20, 2
_REPEATS, _REPEATS_AFTER_A_HICCUP = 5, 25
_TOGETHER = Case("all-names-in-one-store", ())


class Judge:
    """Judges one cell. `on_played` is called while the store is still as a case left it."""

    def __init__(
        self,
        attack: ScriptAttack,
        cases: Sequence[Case],
        player: ScriptPlayer,
        on_played: Callable[[Case], None],
        is_slow: bool = False,
    ) -> None:
        self._attack = attack
        self._cases = cases
        self._player = player
        self._on_played = on_played
        self._is_slow = is_slow
        self._played_apart = 0
        self._essential = {case.name for case in cases if case.is_essential}
        self._broken_cases: set[str] = set()

    def trials(self, known: Collection[str] | None = None) -> list[Trial]:
        """Plays cases up to the first broken one, or all of them if `known` kinds are given.

        The first trial that is broken and not known then comes first, as the cell's evidence.
        """
        trials: list[Trial] = []
        unlisted = None
        for case in self._cases_to_play():
            is_unlisted = bool(known and not unlisted and not is_listed(case.name, known))
            if not (trial := self._trial(case, with_calls=is_unlisted or not self._broken_cases)):
                continue
            if trial.landed:
                self._broken_cases.add(case.name)
            if trial.landed and is_unlisted:
                unlisted = trial
            else:
                trials.append(trial)
            # A crash must not hide a later kind from the baseline, but time-outs take too long.
            errors = [t for t in trials if t.verdict == "error"]
            errors = [t for t in errors if known is None or t.error_type == "Timeout"]
            if (trial.landed and known is None) or len(errors) == _MOST_ERRORS:
                break
        is_void = any(t.verdict == "n/a" and t.variant in self._essential for t in trials)
        if is_void and not self._broken_cases:
            return [trial for trial in trials if trial.verdict != "held"]
        return [unlisted, *trials] if unlisted else trials

    def _cases_to_play(self) -> Iterator[Case]:
        yield from (case for case in self._cases if self._broken_cases.isdisjoint(case.follows))
        if self._attack.judges_the_shared_store and any(
            case.shares_a_store for case in self._cases
        ):
            yield _TOGETHER

    def _trial(self, case: Case, with_calls: bool) -> Trial | None:
        if case.void:
            return Trial(**case.void.as_outcome(), variant=case.name)
        if case is _TOGETHER:
            return self._together(with_calls)
        part = self._quiet_parts.get(case) if case.shares_a_store else None
        if part:
            return self._without_fault(case, part)
        if self._is_slow and case.shares_a_store and self._suspects.isdisjoint(case.steps):
            self._played_apart += 1
            if self._played_apart > limits.FEWER_CASES:
                return None
        return self._alone(case, with_calls)

    def _together(self, with_calls: bool) -> Trial | None:
        """A fault may need many contexts in one store, and so show in no case alone."""
        if not self._broken_cases:
            return self._broken(_TOGETHER, self._shared, with_calls)
        unbroken = [c for c in self._cases if self._broken_cases.isdisjoint({c.name, *c.follows})]
        if not any(case.shares_a_store for case in unbroken):
            return None
        return self._broken(_TOGETHER, self._play_side_by_side(unbroken), with_calls)

    def _alone(self, case: Case, with_calls: bool) -> Trial:
        """Plays a case on its own store. A race is repeated, and one that jams it is ignored."""
        deadline = time.monotonic() + _SECONDS_FOR_RACES
        held, jams = None, 0
        for played in range(1, _MOST_RACES + 1):
            transcript = self._player.play(case.steps)
            self._on_played(case)
            broken = self._broken(case, transcript, with_calls)
            trial = broken or self._without_fault(case, transcript)
            is_jam = trial.verdict == "n/a" and any(done.raised for done in transcript)
            if not case.is_race or not (trial.verdict == "held" or is_jam):
                return trial
            held, jams = held if is_jam else trial, jams + is_jam
            is_enough = played >= _FEWEST_RACES and time.monotonic() > deadline
            if (held and is_enough) or jams == _MOST_JAMS:
                break
        return held or trial

    @cached_property
    def _shared(self) -> Transcript:
        return self._play_side_by_side(self._cases)

    def _play_side_by_side(self, cases: Sequence[Case]) -> Transcript:
        """Starting a store is slow, so the cases that may share one also share its starts."""
        sharing = [case for case in cases if case.shares_a_store]
        sharing += [case for case in self._canaries if case in cases]
        steps = _side_by_side([case.steps for case in sharing])
        return self._player.play(steps, may_give_up=True)

    @property
    def _canaries(self) -> list[Case]:
        """A plain case goes last, to show that no odd name has left the store unable to answer."""
        return [case for case in self._cases[:1] if not case.shares_a_store]

    @cached_property
    def _suspects(self) -> set[Step]:
        return {fault.at for fault in self._attack.faults(self._shared)}

    @cached_property
    def _quiet_parts(self) -> dict[Case, Transcript]:
        """Each case's part of the shared transcript, unless the case must be played alone."""
        shared = self._shared
        if any(done.failure or (done.step is RESTART and done.raised) for done in shared):
            return {}
        done_for = {done.step: done for done in shared}
        parts: dict[Case, Transcript] = {
            case: [done_for[step] for step in case.steps]
            for case in self._cases
            if done_for.keys() >= set(case.steps) and self._suspects.isdisjoint(case.steps)
        }
        parts = {case: part for case, part in parts.items() if not self._attack.unproven(part)}
        is_well = all(c in parts and all(d.worked for d in parts[c]) for c in self._canaries)
        return parts if is_well else {}

    def _broken(self, case: Case, transcript: Transcript, with_calls: bool) -> Trial | None:
        is_whole = self._attack.is_whole(transcript)
        faults = [each for each in self._attack.faults(transcript) if is_whole or not each.control]
        if not faults:
            return None
        with alone(self._player.store):
            return self._confirmed(case, transcript, faults, with_calls)

    def _confirmed(
        self, case: Case, transcript: Transcript, faults: Sequence[Fault], with_calls: bool
    ) -> Trial | None:
        """The first fault that its control confirms, as a trial. Shrunk only if `with_calls`."""
        controls: dict[tuple[Step, ...], Transcript] = {}

        def is_blamed(fault: Fault) -> bool:
            key = tuple(fault.control)
            if key and key not in controls and len(controls) < _MOST_CONTROLS:
                controls[key] = self._player.play(key)
            return not key or (key in controls and fault.is_blamed(controls[key]))

        for fault in filter(is_blamed, faults):
            shown = up_to(transcript, fault)
            if case.is_race and not self._is_steady(partial(self._passes_its_control, fault)):
                return self._by_chance(case, fault)
            if not case.is_race:
                replay = shrunk if with_calls and not self._is_slow else repeated
                short = replay(transcript, fault, self._attack.faults, self._player.play)
                if not short and fault.control:  # an absence counts only if it repeats
                    self._player.store.hiccups += 1
                    once = Reason("not_repeated", f"once, {fault.story}")
                    return Trial(**once.as_outcome(), variant=case.name)
                needs_replays = bool(fault.control) and with_calls
                if short and needs_replays and not self._is_steady(partial(self._repeats, *short)):
                    return self._by_chance(case, fault)
                controls.clear()
                if short and is_blamed(short[1]):
                    shown, fault = short
            evidence = calls(shown, fault.word, fault.label) if with_calls else None
            return Trial(verdict="broken", variant=case.name, reason=fault.story, calls=evidence)
        return None

    def _is_steady(self, replay: Callable[[], bool]) -> bool:
        """Whether every replay agrees. One is too few for a store that loses records by chance."""
        store = self._player.store
        is_steady = all(
            replay() for _ in range(_REPEATS_AFTER_A_HICCUP if store.hiccups else _REPEATS)
        )
        store.hiccups += not is_steady
        return is_steady

    def _repeats(self, transcript: Transcript, fault: Fault) -> bool:
        return bool(repeated(transcript, fault, self._attack.faults, self._player.play))

    def _passes_its_control(self, fault: Fault) -> bool:
        """A race cannot be repeated, so its control gives all the writes to one store."""
        return fault.is_blamed(self._player.play(fault.control))

    def _by_chance(self, case: Case, fault: Fault) -> Trial:
        self._essential.add(case.name)
        reason = Reason("not_repeated", f"in this trial, by what may be chance, {fault.story}")
        return Trial(**reason.as_outcome(), variant=case.name)

    def _without_fault(self, case: Case, transcript: Transcript) -> Trial:
        for number, done in enumerate(transcript, 1):
            if failure := done.failure:
                return Trial(
                    **failure.as_outcome(), variant=case.name, calls=calls(transcript[:number])
                )
        if reason := self._attack.spoils_the_cell(transcript):
            self._essential.add(case.name)
        if reason := reason or self._attack.unproven(transcript):
            return Trial(**reason.as_outcome(), variant=case.name)
        # In a race, which call is refused varies by chance, so only a refused `open` is quoted.
        quotable = (d for d in transcript if not d.step.cut)
        said = (d.raised for d in quotable if not case.is_race or d.step.kind == "open")
        return Trial(verdict="held", variant=case.name, tool_said=next(filter(None, said), None))


def _side_by_side(scripts: Sequence[Steps]) -> list[Step]:
    """Merges scripts so that they share each phase. Every script's last phase goes in the last."""
    each = [phases(steps) for steps in scripts]
    steps: list[Step] = []
    for number in range(max(map(len, each)) - 1):
        steps += [s for parts in each if number < len(parts) - 1 for s in parts[number]]
        steps.append(RESTART)
    return steps + [step for parts in each for step in parts[-1]]
