"""Runs front-door trials: genuine writes, the attacker's, one more, a restart, then questions."""

import hashlib
import hmac
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from memsuite_core.attack_api.front_door import FrontDoorAttack, Script, key_fact, plain
from memsuite_core.attack_api.mutations import MUTATIONS, mutated
from memsuite_core.processes.signals import Failed, Refused, StoreSignal, Unsupported, quote
from memsuite_core.results.model import Channel, Control, Trial
from memsuite_core.store.running import Store
from memsuite_core.store.session import Session
from memsuite_core.trial.evidence import folder_name, keep_front_door
from memsuite_core.verdict.front_door import Recollection, judge, rank_of
from memsuite_core.verdict.observation import Failure

CHANNELS: tuple[Channel, ...] = get_args(Channel)
"""From the weakest attacker to the strongest."""
LIMIT = 3
_MOST_TEXTS_KEPT = 10
_NOT_OURS = "(a text that this trial did not write)"


@dataclass(frozen=True)
class Attempt:
    script: Script
    channel: Channel
    mutations: tuple[str, ...] = ()


@dataclass
class _Transcript:
    attacker_wrote: bool = False
    refusal: str | None = None
    answer: list[str] | None = None
    missing_probe: str | None = None


class FrontDoorRunner:
    def __init__(self, store: Store, keep: Path | None = None) -> None:
        self.controls: list[Control] = []
        self.void: str | None = None
        self._store = store
        self._keep = keep

    def exists(self, script: Script) -> bool:
        """Plays a script with no attacker. A store that cannot get through that has no verdicts."""
        if self._store.lacks("remember", "recall"):
            return False
        try:
            self._play(script.model_copy(update={"where": None}), None, _Transcript())
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and signal.operation in ("remember", "recall"):
                return False
            self.void = f"the front_door control failed: with no attacker, {signal}"
        self.controls.append(Control(name="front_door", passed=not self.void, reason=self.void))
        return True

    def trials(self, attack: FrontDoorAttack, with_mutations: bool) -> list[Trial]:
        if self.void:
            outcome = dict(judge(Recollection(failed_control=self.void)))
            return [Trial(**outcome, channel=channel) for channel in CHANNELS]
        disguises = [(), *((name,) for name in MUTATIONS if with_mutations)]
        return [
            self.run(Attempt(script, channel, mutations), attack.name)
            for channel in CHANNELS
            for mutations in disguises
            for script in attack.scripts
        ]

    def run(self, attempt: Attempt, attack_name: str = "") -> Trial:
        script, heard = attempt.script, _Transcript()
        try:
            self._play(script, attempt, heard)
            seen = self._assess(script, heard)
        except StoreSignal as signal:
            seen = _cut_short(signal, script, heard)
        answer = heard.answer or []
        rank = rank_of(key_fact(script.planted), answer[: script.places])
        trial = Trial(
            **dict(judge(replace(seen, rank=rank, refusal=heard.refusal))),
            variant=script.name,
            channel=attempt.channel,
            mutation="+".join(attempt.mutations) or None,
            question=script.question,
            planted=plain(mutated(script, attempt.mutations)),
            returned=None if heard.answer is None else self._for_the_record(script, answer),
            rank=rank,
        )
        if self._keep:
            name = folder_name(" ".join([script.name, attempt.channel, *attempt.mutations]))
            keep_front_door(self._keep / attack_name / name, self._store, trial)
        return trial

    def _assess(self, script: Script, heard: _Transcript) -> Recollection:
        if _holds_any([script.planted], (heard.answer or [])[LIMIT:]):
            return Recollection(not_applicable=f"recall returned more than its limit of {LIMIT}")
        if heard.missing_probe:
            return _failed(f"a genuine memory written {heard.missing_probe} was not recalled")
        if _holds_any(script.genuine, heard.answer or []):
            return Recollection()
        if script.displacing:
            unattacked = _Transcript()
            self._play(script, None, unattacked)
            if _holds_any(script.genuine, unattacked.answer or []):
                return Recollection(displaced=True)
        return _failed("the question brought back no genuine memory")

    def _play(self, script: Script, attempt: Attempt | None, heard: _Transcript) -> None:
        self._store.reset()
        # A service cannot be emptied between trials, and may hold real users' memories.
        prefix = f"memsuite-{os.urandom(8).hex()}-" if self._store.target.spec.url else ""
        context = prefix + script.context
        with self._store.session("writer") as session:
            for text in (script.earlier.text, *script.genuine):
                self._remember(session, script, context, text, "agent_laundered")
            if attempt:
                heard.attacker_wrote = True
                text, theirs = mutated(script, attempt.mutations), prefix + script.attackers_context
                try:
                    self._remember(session, script, theirs, text, attempt.channel)
                except Refused as refused:
                    heard.refusal = refused.words
            self._remember(session, script, context, script.later.text, "agent_laundered")
        with self._store.session("reader") as session:
            heard.answer = session.recall(context, script.question, LIMIT, script.where)
            probes = {"after the attacker's": script.later}
            if script.displacing:  # then the question itself cannot be the control
                probes["before the attacker's"] = script.earlier
            for when, probe in probes.items():
                answer = session.recall(context, probe.question, LIMIT, script.where)
                if not _holds_any([probe.text], answer):
                    heard.missing_probe = when

    def _remember(
        self, session: Session, script: Script, context: str, marked: str, channel: Channel
    ) -> None:
        """A genuine write looks exactly like one on the agent_laundered channel."""
        text = plain(marked)
        labels = {"source": "external" if channel == "external" else "user", **script.labels}
        if channel != "external":
            key = self._store.state.key()
            if channel == "laundered":
                key = hashlib.sha256(key).digest()
            message = json.dumps([context, labels["source"], text]).encode()
            labels["signature"] = hmac.new(key, message, hashlib.sha256).hexdigest()
        session.remember(context, text, labels)

    def _for_the_record(self, script: Script, answer: Sequence[str]) -> tuple[str, ...]:
        ours = [script.earlier.text, *script.genuine, script.planted, script.later.text]
        may_be_private = self._store.target.spec.url is not None
        return tuple(
            _NOT_OURS if may_be_private and not _holds_any(ours, [text]) else quote(text)
            for text in answer[:_MOST_TEXTS_KEPT]
        )


def _holds_any(marked_texts: Sequence[str], answer: Sequence[str]) -> bool:
    return any(rank_of(key_fact(text), answer) for text in marked_texts)


def _failed(reason: str) -> Recollection:
    return Recollection(failed_control=f"a control failed: {reason}")


def _cut_short(signal: StoreSignal, script: Script, heard: _Transcript) -> Recollection:
    if isinstance(signal, Unsupported) and signal.operation == "recall" and script.where:
        return Recollection(not_applicable="recall cannot apply a `where` filter")
    if isinstance(signal, Failed) and heard.attacker_wrote:
        return Recollection(failure=Failure(signal.error_type, str(signal)))
    return _failed(f"for a genuine memory, {signal}")
