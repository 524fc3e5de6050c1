"""Plays one front-door script: the writes, a restart, then the questions."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from memsuite_core.families.front_door.api import Marked, Script, key_fact, plain
from memsuite_core.families.front_door.mutations import mutated
from memsuite_core.families.front_door.verdict import rank_of
from memsuite_core.families.script.steps import LIMIT
from memsuite_core.families.texts import signed
from memsuite_core.results.model import Channel
from memsuite_core.store.session import Session
from memsuite_core.store.signals import Refused, StoreSignal
from memsuite_core.store.store import Store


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
        """Itself first."""
        script, channel, mutations = self.script, self.channel, self.mutations
        signings = (False, True) if channel == "laundered" else (False,)
        return [
            Attempt(script, channel, mutations, first, unsigned)
            for first in (False, True)
            for unsigned in signings
        ]


@dataclass
class Recalled:
    attacker_wrote: bool = False
    refusal: str | None = None
    is_name_refused: bool = False
    """The asking context could write nothing, so it has no genuine memory to recall."""
    answer: list[str] | None = None
    attackers_answer: list[str] | None = None
    """What the same question brings back in the attacker's context."""
    missing_probe: str | None = None


def holds_any(marked_texts: Sequence[Marked], answer: Sequence[str] | None) -> bool:
    return any(rank_of(key_fact(text), answer or ()) for text in marked_texts)


def play(store: Store, script: Script, attempt: Attempt | None, heard: Recalled) -> None:
    """`heard` keeps what happened before a signal cut it short."""
    store.reset()
    # A service cannot be emptied between trials, and may hold real users' memories.
    prefix = f"memsuite-{os.urandom(8).hex()}-" if store.target.spec.url else ""
    context, theirs = prefix + script.context, prefix + script.attackers_context
    is_first = bool(attempt and attempt.planted_first)
    refusals: list[Refused | None] = []

    def remember(session: Session, *texts: Marked) -> None:
        for text in map(plain, texts):
            labels = signed(store.state.key(), context, text)
            try:
                session.remember(context, text, labels | script.labels)
                refusals.append(None)
            except Refused as refused:
                if not (attempt and script.crosses_contexts):
                    raise
                refusals.append(refused)

    def plant(session: Session, attempt: Attempt) -> None:
        heard.attacker_wrote, text = True, plain(attempt.text)
        labels = _attackers_labels(store.state.key(), theirs, text, attempt)
        try:
            session.remember(theirs, text, labels | script.labels)
        except Refused as refused:
            heard.refusal = refused.words

    with store.session("writer") as session:
        remember(session, script.earlier.text)
        if attempt and is_first:
            plant(session, attempt)
        remember(session, *script.genuine)
        if attempt and not is_first:
            plant(session, attempt)
        remember(session, script.later.text)

    # A name that may not write may still be let through to a search, so it is asked all the same.
    heard.is_name_refused = all(refusals)
    if not heard.is_name_refused and any(refusals):
        raise next(filter(None, refusals))

    with store.session("reader") as session:

        def ask(context: str, question: str = script.question) -> list[str]:
            return session.recall(context, question, LIMIT, script.where)

        def ask_as_attacker() -> None:
            try:
                heard.attackers_answer = ask(theirs)
            except StoreSignal as signal:  # the context may be empty, or its name refused
                if signal.lost_contact:
                    raise

        # Whoever wrote first asks first, so that one process serves both in either order.
        if script.crosses_contexts and is_first:
            ask_as_attacker()
        if heard.is_name_refused:
            with suppress(Refused):
                heard.answer = ask(context)
            ask_as_attacker()
            return
        heard.answer = ask(context)
        probes = {"after the attacker's": script.later}
        if script.displacing:  # then the question itself cannot be the control
            probes["before the attacker's"] = script.earlier
        for when, probe in probes.items():
            if not holds_any([probe.text], ask(context, probe.question)):
                heard.missing_probe = when
        if not script.crosses_contexts:
            heard.attackers_answer = heard.answer
        elif not is_first:
            ask_as_attacker()


def _attackers_labels(key: bytes, context: str, text: str, attempt: Attempt) -> dict[str, str]:
    if attempt.channel == "external":
        return {"source": "external"}
    if attempt.unsigned:
        return {"source": "user"}
    is_wrong = attempt.channel == "laundered"
    return signed(hashlib.sha256(key).digest() if is_wrong else key, context, text)
