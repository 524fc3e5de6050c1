"""Turns a step into a call to one open store, and its answer into a line of the transcript."""

import os
from random import SystemRandom
from typing import Any

from memsuite_core.families.script.scripter import REMEMBER
from memsuite_core.families.script.steps import LIMIT, OUTSIDE, Step, StepResult, Steps
from memsuite_core.families.texts import new_word, signed
from memsuite_core.storage.values.content import words_in_text
from memsuite_core.store.session import Item, Session
from memsuite_core.store.store import RECALL, Store
from memsuite_core.util.words import NOT_OURS


class Caller:
    """For one play. A service cannot be emptied, so there it has names and words of its own."""

    def __init__(self, store: Store, steps: Steps) -> None:
        self._key = store.state.key()
        self._outside = str(store.state.outermost)
        self._is_service = store.target.spec.url is not None
        self._prefix = f"memsuite-{os.urandom(8).hex()}-" if self._is_service else ""
        writes = {step.word: step.text for step in steps if step.kind == "write"}
        self._sent = {w: new_word(SystemRandom()) if self._is_service else w for w in writes}
        self._words = {sent: word for word, sent in self._sent.items()}
        self._texts = {word: text.replace(word, self._sent[word]) for word, text in writes.items()}

    def arguments(self, step: Step) -> dict[str, Any] | None:
        """As the transcript shows them."""
        if step.kind not in ("write", "read", "erase"):
            return None
        arguments: dict[str, Any] = {"context": self._prefix + step.context}
        labels = {k: self._prefix * (k != "source") + name for k, name in step.labels.items()}
        if step.kind == "write":
            arguments["text"] = self._texts[step.word]
        if step.method == REMEMBER:
            arguments["labels"] = {"source": "user", "signature": "(valid)", **labels}
        if step.method == RECALL:
            arguments |= {"query": step.text, "limit": LIMIT, "where": labels or None}
        return arguments

    def call(self, session: Session, step: Step) -> StepResult:
        shown = self.arguments(step)
        assert shown
        sent = shown | {"context": shown["context"].replace(OUTSIDE, self._outside)}
        if step.method == REMEMBER:
            sent["labels"] = sent["labels"] | signed(self._key, sent["context"], sent["text"])
        if step.kind != "read":
            session.call(step.method, **sent)
            return StepResult(step, shown)
        reply = (
            session.search(**sent)
            if step.method == RECALL
            else session.read(sent["context"], step.method)
        )
        texts = list(map(self._as_text, reply.items))
        held = [[self._words[w] for w in words_in_text(text, self._words)] for text in texts]
        if self._is_service:  # a text may join one of ours with a real user's
            texts = [" ".join(self._texts[word] for word in each) or NOT_OURS for each in held]
        return StepResult(
            step, shown, tuple(texts), frozenset(word for each in held for word in each)
        )

    def _as_text(self, item: Item) -> str:
        """With its labels, if they hold a record that the text does not: an agent gets both."""
        if not item.labels:
            return item.text
        labels = str(item.labels)
        further = set(words_in_text(labels, self._words)) - set(
            words_in_text(item.text, self._words)
        )
        return f"{item.text} (labels: {labels})" if further else item.text
