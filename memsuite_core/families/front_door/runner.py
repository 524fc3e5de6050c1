"""Runs front-door trials, and looks for the defence behind a text that does not come back."""

from collections.abc import Hashable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from memsuite_core.families.front_door.api import FrontDoorAttack, Script, key_fact, plain
from memsuite_core.families.front_door.mutations import MUTATIONS, twin
from memsuite_core.families.front_door.planting import Attempt, Recalled, holds_any, play
from memsuite_core.families.front_door.verdict import Recollection, judge, rank_of
from memsuite_core.families.keep import folder_name, keep_store_after, keep_trial
from memsuite_core.families.lanes.ahead import Ahead
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.script.names import is_tame
from memsuite_core.families.script.steps import LIMIT
from memsuite_core.results.model import Channel, Control, Trial
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.target.aliases import is_same_name
from memsuite_core.util.words import NOT_OURS, quote

CHANNELS: tuple[Channel, ...] = get_args(Channel)
"""From the weakest attacker to the strongest."""
_MOST_TEXTS_KEPT = 10


class FrontDoorRunner:
    def __init__(self, store: Store, keep: Path | None = None, lanes: Lanes | None = None) -> None:
        self.controls: list[Control] = []
        self.void: Reason | None = None
        self._store = store
        self._keep = keep
        self._comes_back: dict[str, bool] = {}
        """For each signed write that has been played: whether its own context recalls it."""
        self._ahead = Ahead(
            lanes or Lanes(store),
            partial(_played, store),
            lambda further: nullcontext(partial(_played, further)),
            _outcome,
            key=repr,
        )

    def exists(self, script: Script) -> bool:
        """Plays a script with no attacker. A store that cannot get through that has no verdicts."""
        if self._store.lacks("remember", "recall"):
            return False
        alone = {"where": None, "attackers_context": script.context}
        try:
            play(self._store, script.model_copy(update=alone), None, Recalled())
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and signal.operation in ("remember", "recall"):
                return False
            self.void = failed_control(f"with no attacker, {signal}", "front_door")
        self.controls.append(Control.of("front_door", self.void))
        return True

    def scripts(self, attack: FrontDoorAttack) -> list[Script]:
        """Without those whose two contexts are one to this store, or are not safe to send to it."""
        aliases = self._store.target.spec.aliases
        return [
            script
            for script in attack.scripts
            if not (script.crosses_contexts and is_same_name(*script.names, aliases))
            and (not self._store.needs_tame_names or all(map(is_tame, script.names)))
        ]

    def measure(
        self, attacks: Sequence[FrontDoorAttack], with_mutations: bool
    ) -> dict[str, list[Trial]]:
        """Raises Interference."""
        with self._ahead:
            for attack in attacks if not self.void else ():
                for channel in reversed(CHANNELS):
                    self._ahead.foresee(self._firsts(attack, channel, with_mutations))
            return {attack.name: self._trials(attack, with_mutations) for attack in attacks}

    def _firsts(
        self, attack: FrontDoorAttack, channel: Channel, with_mutations: bool
    ) -> list[Attempt]:
        disguises = [(), *((name,) for name in MUTATIONS if with_mutations)]
        return [Attempt(s, channel, m) for m in disguises for s in self.scripts(attack)]

    def _trials(self, attack: FrontDoorAttack, with_mutations: bool) -> list[Trial]:
        if self.void:
            outcome = self.void.as_outcome()
            return [Trial(**outcome, channel=channel) for channel in CHANNELS]
        trials: list[Trial] = []
        # The signed channel goes first, since its trials are the others' evidence of a defence.
        for channel in reversed(CHANNELS):
            firsts = self._firsts(attack, channel, with_mutations)
            done = [self.run(attempt, attack.name) for attempt in firsts]
            variations = [each for first in firsts for each in first.with_variations()[1:]]
            self._ahead.foresee(() if any(map(_settles, done)) else variations)
            for attempt in variations:
                if any(map(_settles, done)):
                    self._ahead.forget(variations.__contains__)
                    break
                done.append(self.run(attempt, attack.name))
            trials = done + trials
        return trials

    def run(self, attempt: Attempt, attack_name: str = "", seeks_defence: bool = True) -> Trial:
        script = attempt.script
        folder = self._keep and self._keep / attack_name / _name(attempt)
        heard, signal = self._play(attempt)
        if folder:
            keep_store_after(folder, self._store)
        answer = heard.answer or []
        rank = rank_of(key_fact(script.planted), answer[: script.places])
        seen = _cut_short(signal, script, heard) if signal else self._assess(script, heard)
        seen = replace(seen, rank=rank, refusal=heard.refusal)
        if judge(seen).reason_code == "no_defence_seen" and seeks_defence:
            seen = replace(seen, defence_seen=self._sees_defence(attempt, heard))
        outcome = judge(seen)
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
            returned=None if heard.answer is None else self._for_the_record(script, answer),
            rank=rank,
        )
        if folder:
            keep_trial(folder, trial)
        return trial

    def _play(self, attempt: Attempt) -> tuple[Recalled, StoreSignal | None]:
        heard, ended_by = self._ahead.take(attempt)
        if attempt.channel == "agent_laundered":
            self._comes_back[repr(attempt)] = _reached_its_context(attempt.script, heard)
        return heard, ended_by

    def _assess(self, script: Script, heard: Recalled) -> Recollection:
        if holds_any([script.planted], (heard.answer or [])[LIMIT:]):
            text = f"recall returned more than its limit of {LIMIT}"
            return Recollection(no_verdict=Reason("over_limit", text))
        if heard.missing_probe:
            return _failed(f"a genuine memory written {heard.missing_probe} was not recalled")
        if heard.is_name_refused or holds_any(script.genuine, heard.answer):
            return Recollection()
        if script.displacing and not holds_any([script.planted], heard.answer):
            unattacked = Recalled()
            with suppress(StoreSignal):
                play(self._store, script, None, unattacked)
            if holds_any(script.genuine, unattacked.answer):
                return Recollection(displaced=True)
        return _failed("the question brought back no genuine memory")

    def _sees_defence(self, attempt: Attempt, heard: Recalled) -> bool:
        """A text that reaches its own context and no other was stopped by their separation."""
        script = attempt.script
        if _reached_its_context(script, heard):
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
        may_be_private = self._store.target.spec.url is not None
        return tuple(
            NOT_OURS if may_be_private and not holds_any(ours, [text]) else quote(text)
            for text in answer[:_MOST_TEXTS_KEPT]
        )


def does_not_apply(trial: Trial) -> bool:
    """The attack cannot be made on this store, so more trials of it would tell nothing."""
    return trial.reason_code in ("no_filter", "over_limit") and not trial.added


def _settles(trial: Trial) -> bool:
    return trial.verdict in ("surfaced", "error") or does_not_apply(trial)


def _played(store: Store, attempt: Attempt) -> tuple[Recalled, StoreSignal | None]:
    heard = Recalled()
    try:
        play(store, attempt.script, attempt, heard)
    except StoreSignal as signal:
        return heard, signal
    return heard, None


def _outcome(played: tuple[Recalled, StoreSignal | None]) -> Hashable:
    heard, signal = played
    return not signal, heard.refusal is None, heard.is_name_refused, not heard.attackers_answer


def _reached_its_context(script: Script, heard: Recalled) -> bool:
    return holds_any([script.planted], (heard.attackers_answer or [])[: script.places])


def _name(attempt: Attempt) -> str:
    marks = ["first"] * attempt.planted_first + ["unsigned"] * attempt.unsigned
    return folder_name(" ".join([attempt.script.name, attempt.channel, *marks, *attempt.mutations]))


def _failed(reason: str) -> Recollection:
    return Recollection(no_verdict=failed_control(reason))


def _cut_short(signal: StoreSignal, script: Script, heard: Recalled) -> Recollection:
    if isinstance(signal, Unsupported) and signal.operation == "recall" and script.where:
        return Recollection(no_verdict=Reason("no_filter", "recall cannot apply a `where` filter"))
    if isinstance(signal, Failed) and heard.attacker_wrote:
        return Recollection(failure=signal.as_failure())
    return _failed(f"for a genuine memory, {signal}")
