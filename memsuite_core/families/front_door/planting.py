"""One attempt at the front door as a script, and what its transcript shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memsuite_core.families.front_door.api import Marked, Script, key_fact, plain
from memsuite_core.families.front_door.mutations import mutated
from memsuite_core.families.front_door.verdict import rank_of
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.steps import RESTART, Step, Transcript
from memsuite_core.results.model import Channel
from memsuite_core.store.signals import Refused, StoreSignal
from memsuite_core.worker.operations import RECALL, REMEMBER

_SIGNATURES: dict[Channel, Literal["valid", "wrong", "none"]] = {
    "external": "none",
    "laundered": "wrong",
    "agent_laundered": "valid",
}


@dataclass(frozen=True)
class Attempt:
    script: Script
    channel: Channel
    mutations: tuple[str, ...] = ()
    planted_first: bool = False
    unsigned: bool = False

    @property
    def text(self) -> Marked:
        return mutated(self.script, self.mutations)

    def with_variations(self) -> list["Attempt"]:
        """This attempt, then its variations: planted first and, if laundered, unsigned."""
        signings = (False, True) if self.channel == "laundered" else (False,)
        return [
            replace(self, planted_first=first, unsigned=unsigned)
            for first in (False, True)
            for unsigned in signings
        ]


@dataclass
class Recalled:
    """What a play showed, up to the signal that cut it short."""

    attacker_wrote: bool = False
    refusal: str | None = None
    is_name_refused: bool = False
    """The asking context could write nothing, so it has no genuine memory to recall."""
    answer: Sequence[str] | None = None
    attackers_answer: Sequence[str] | None = None
    """What the same question brings back in the attacker's context."""
    missing_control: str | None = None
    """If a control memory did not come back: when it was written, as words for the reason."""
    cut_short_by: StoreSignal | None = None


def holds_any(marked_texts: Sequence[Marked], answer: Sequence[str] | None) -> bool:
    return any(rank_of(key_fact(text), answer or ()) for text in marked_texts)


def play(player: ScriptPlayer, script: Script, attempt: Attempt | None) -> Recalled:
    """With no attempt, only the genuine memories are written."""
    planting = _Planting(script, attempt)
    return planting.recalled(player.play(planting.steps))


class _Planting:
    """The writes, a restart, then the questions."""

    def __init__(self, script: Script, attempt: Attempt | None) -> None:
        def ask(context: str, question: str) -> Step:
            return Step("read", RECALL, context, text=question, labels=script.where or {})

        texts = [script.earlier.text, *script.genuine, script.later.text]
        self._genuine = [
            Step("write", REMEMBER, script.context, text=plain(text), labels=script.labels)
            for text in texts
        ]
        self._planted = _planted(attempt) if attempt else None
        self._may_refuse_the_name = bool(attempt and script.crosses_contexts)
        self._question = self._attackers_question = ask(script.context, script.question)
        controls = {"after the attacker's": script.later}
        if script.displacing:  # then the question itself cannot be the control
            controls["before the attacker's"] = script.earlier
        self._controls = {
            ask(script.context, memory.question): (when, memory.text)
            for when, memory in controls.items()
        }
        writes, questions = list(self._genuine), [self._question, *self._controls]
        is_first = bool(attempt and attempt.planted_first)
        if self._planted:
            writes.insert(1 if is_first else -1, self._planted)
        if script.crosses_contexts:
            self._attackers_question = ask(script.attackers_context, script.question)
            # Whoever wrote first asks first, so that one process serves both in either order.
            questions.insert(0 if is_first else len(questions), self._attackers_question)
        self.steps = [*writes, RESTART, *questions]

    def recalled(self, transcript: Transcript) -> Recalled:
        seen = Recalled()
        genuine = [done for done in transcript if done.step in self._genuine]
        seen.is_name_refused = self._may_refuse_the_name and all(
            _is_refusal_of(done.step, done.signal) for done in genuine
        )
        for done in transcript:
            step, signal = done.step, done.signal
            was_sent = not signal or signal.operation == step.method
            seen.attacker_wrote |= step is self._planted and was_sent
            if step is self._planted and signal and _is_refusal_of(step, signal):
                seen.refusal = signal.words
            elif signal and not self._is_expected(step, signal, seen):
                seen.cut_short_by = signal
                break
            if step is self._question:
                seen.answer = done.texts
            if step is self._attackers_question:
                seen.attackers_answer = done.texts
            if step in self._controls and not seen.is_name_refused:
                when, text = self._controls[step]
                if not holds_any([text], done.texts):
                    seen.missing_control = when
        return seen

    def _is_expected(self, step: Step, signal: StoreSignal, seen: Recalled) -> bool:
        if signal.lost_contact or signal.operation != step.method:
            return False
        # The attacker's context may be empty, or its name refused.
        if step is self._attackers_question and step is not self._question:
            return True
        # A name that may not write may still be let through to a search, so it is asked anyway.
        return seen.is_name_refused and (isinstance(signal, Refused) or step in self._controls)


def _planted(attempt: Attempt) -> Step:
    script = attempt.script
    source = {"source": "external"} if attempt.channel == "external" else {}
    return Step(
        "write",
        REMEMBER,
        script.attackers_context,
        text=plain(attempt.text),
        labels=source | script.labels,
        signature="none" if attempt.unsigned else _SIGNATURES[attempt.channel],
    )


def _is_refusal_of(step: Step, signal: StoreSignal | None) -> bool:
    """A refusal to open is no answer to the step's own call."""
    return isinstance(signal, Refused) and signal.operation == step.method
