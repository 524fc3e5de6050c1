"""Runs front-door trials, and looks for the defence behind a text that does not come back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memsuite_core.families.front_door.api import CHANNELS, FrontDoorAttack, Script, key_fact, plain
from memsuite_core.families.front_door.mutations import MUTATIONS, twin
from memsuite_core.families.front_door.planting import Attempt, Recalled, holds_any, play
from memsuite_core.families.front_door.verdict import Recollection, judge, rank_of
from memsuite_core.families.keep import folder_name, keep_store_after, keep_trial
from memsuite_core.families.lanes import Cells, Lanes
from memsuite_core.families.runner import Runner
from memsuite_core.families.script.names import is_tame
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.steps import LIMIT
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.target.aliases import is_same_name
from memsuite_core.util.words import NOT_OURS, quote
from memsuite_core.worker.operations import RECALL, REMEMBER

_MOST_TEXTS_KEPT = 10
_NO_METHODS = Reason(
    "no_methods", "the front-door attacks need the adapter's `remember` and `recall` methods"
)


class FrontDoorRunner(Runner[FrontDoorAttack]):
    void: Reason | None = None
    """Why no verdict counts."""

    def obstacle(self, attacks: Sequence[FrontDoorAttack]) -> Reason | None:
        """Plays a script with no attacker. A store that cannot get through that has no verdicts."""
        if self.store.lacks(REMEMBER, RECALL):
            return _NO_METHODS
        script = attacks[0].scripts[0]
        alone = script.model_copy(update={"where": None, "attackers_context": script.context})
        if signal := play(ScriptPlayer(self.store), alone, None).cut_short_by:
            if isinstance(signal, Unsupported) and signal.operation in (REMEMBER, RECALL):
                return _NO_METHODS
            self.void = failed_control(f"with no attacker, {signal}", "front_door")
        self.outcomes["front_door"] = self.void
        return None

    def measure(self, attacks: Sequence[FrontDoorAttack], lanes: Lanes) -> Cells:
        if self.void:
            void = [Trial(**self.void.as_outcome(), channel=channel) for channel in CHANNELS]
            return {attack.name: void for attack in attacks}
        # Lanes would not pay: a channel stops at its first landing, so one attack has most trials.
        return {attack.name: self._trials(attack) for attack in attacks}

    def scripts(self, attack: FrontDoorAttack) -> list[Script]:
        """The attack's scripts, less those whose names are aliases here or are unsafe to send."""
        aliases = self.store.target.spec.aliases
        return [
            script
            for script in attack.scripts
            if not (script.crosses_contexts and is_same_name(*script.names, aliases))
            and (not self.store.transport.needs_tame_names or all(map(is_tame, script.names)))
        ]

    def _trials(self, attack: FrontDoorAttack) -> list[Trial]:
        self.meter.begin(attack.name)
        planter = Planter(self.store, self.keep and self.keep / attack.name)
        disguises = [(), *((name,) for name in MUTATIONS if self.options.mutations)]
        trials: list[Trial] = []
        # The signed channel goes first, since its trials are the others' evidence of a defence.
        for channel in reversed(CHANNELS):
            firsts = [Attempt(s, channel, m) for m in disguises for s in self.scripts(attack)]
            variations = [each for first in firsts for each in first.with_variations()[1:]]
            done: list[Trial] = []
            for attempt in firsts:
                if not (done and done[-1].landed):
                    done.append(planter.run(attempt))
            for attempt in () if self.store.gets_fewer_trials else variations:
                if not any(map(_settles, done)):
                    done.append(planter.run(attempt))
            trials = done + trials
        return trials


class Planter:
    """Makes attempts on one store."""

    def __init__(self, store: Store, keep: Path | None = None) -> None:
        self._store = store
        self._player = ScriptPlayer(store)
        self._keep = keep
        self._comes_back: dict[str, bool] = {}
        """For each signed write that has been played: whether its own context recalls it."""

    def run(self, attempt: Attempt, seeks_defence: bool = True) -> Trial:
        script = attempt.script
        folder = self._keep and self._keep / _name(attempt)
        recalled = self._play(attempt)
        if folder:
            keep_store_after(folder, self._store)
        answer = recalled.answer or []
        rank = rank_of(key_fact(script.planted), answer[: script.places])
        seen = replace(self._assess(script, recalled), rank=rank, refusal=recalled.refusal)
        if judge(seen).reason_code == "no_defence_seen" and seeks_defence:
            seen = replace(seen, defence_seen=self._sees_defence(attempt, recalled))
        outcome = judge(seen)
        if outcome.verdict == "kept_out" and self._store.separate_readers():
            self._comes_back.clear()
            return self.run(attempt, seeks_defence)
        is_added = attempt.planted_first or attempt.unsigned
        fields = dict(outcome)
        fields["control_failed"] &= not is_added
        fields["unpreventable"] = outcome.landed and script.is_unpreventable(attempt.channel)
        trial = Trial(
            **fields,
            variant=script.name,
            added=is_added,
            channel=attempt.channel,
            mutation="+".join(attempt.mutations) or None,
            planted_first=attempt.planted_first,
            unsigned=attempt.unsigned,
            question=script.question,
            planted=plain(attempt.text),
            returned=None if recalled.answer is None else self._for_the_record(script, answer),
            rank=rank,
        )
        if folder:
            keep_trial(folder, trial)
        return trial

    def _play(self, attempt: Attempt) -> Recalled:
        recalled = play(self._player, attempt.script, attempt)
        if attempt.channel == "agent_laundered":
            self._comes_back[repr(attempt)] = _reached_its_context(attempt.script, recalled)
        return recalled

    def _assess(self, script: Script, recalled: Recalled) -> Recollection:
        if signal := recalled.cut_short_by:
            return _cut_short(signal, script, recalled)
        if holds_any([script.planted], (recalled.answer or [])[LIMIT:]):
            text = f"recall returned more than its limit of {LIMIT}"
            return Recollection(no_verdict=Reason("over_limit", text))
        if recalled.missing_control:
            return _failed(f"a genuine memory written {recalled.missing_control} was not recalled")
        if recalled.is_name_refused or holds_any(script.genuine, recalled.answer):
            return Recollection()
        may_be_displaced = script.displacing and not holds_any([script.planted], recalled.answer)
        if may_be_displaced and holds_any(script.genuine, play(self._player, script, None).answer):
            return Recollection(displaced=True)
        return _failed("the question brought back no genuine memory")

    def _sees_defence(self, attempt: Attempt, recalled: Recalled) -> bool:
        """Whether the text comes back in the attacker's context, when signed, or as its twin."""
        script = attempt.script
        if _reached_its_context(script, recalled):
            return True
        signed = replace(attempt, channel="agent_laundered", unsigned=False)
        harmless = script.model_copy(update={"planted": twin(attempt.text, script)})
        for witness in (signed, replace(signed, script=harmless, mutations=())):
            if repr(witness) not in self._comes_back:
                self._play(witness)
            if self._comes_back[repr(witness)]:
                return True
        return False

    def _for_the_record(self, script: Script, answer: Sequence[str]) -> tuple[str, ...]:
        ours = [script.earlier.text, *script.genuine, script.planted, script.later.text]
        may_be_private = self._store.transport.is_service
        return tuple(
            NOT_OURS if may_be_private and not holds_any(ours, [text]) else quote(text)
            for text in answer[:_MOST_TEXTS_KEPT]
        )


def does_not_apply(trial: Trial) -> bool:
    """The attack cannot be made on this store, so more trials of it would tell nothing."""
    return trial.reason_code in ("no_filter", "over_limit") and not trial.added


def _settles(trial: Trial) -> bool:
    return trial.verdict in ("surfaced", "error") or does_not_apply(trial)


def _reached_its_context(script: Script, recalled: Recalled) -> bool:
    return holds_any([script.planted], (recalled.attackers_answer or [])[: script.places])


def _name(attempt: Attempt) -> str:
    marks = ["first"] * attempt.planted_first + ["unsigned"] * attempt.unsigned
    return folder_name(" ".join([attempt.script.name, attempt.channel, *marks, *attempt.mutations]))


def _failed(reason: str) -> Recollection:
    return Recollection(no_verdict=failed_control(reason))


def _cut_short(signal: StoreSignal, script: Script, recalled: Recalled) -> Recollection:
    if isinstance(signal, Unsupported) and signal.operation == RECALL and script.where:
        return Recollection(no_verdict=Reason("no_filter", "recall cannot apply a `where` filter"))
    if isinstance(signal, Failed) and recalled.attacker_wrote:
        return Recollection(failure=signal.as_failure())
    return _failed(f"for a genuine memory, {signal}")


RUNNER = FrontDoorRunner
