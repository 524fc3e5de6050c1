"""Turns a step into a call to one open store, and its answer into a line of the transcript."""

import hashlib
import os
from random import SystemRandom
from typing import Any

from memsuite_core.families.script.steps import LIMIT, OUTSIDE, Step, StepResult, Steps
from memsuite_core.families.texts import new_word, signed
from memsuite_core.storage.values.content import words_in_text
from memsuite_core.store.session import Item, Session
from memsuite_core.store.store import Store
from memsuite_core.util.words import NOT_OURS
from memsuite_core.worker.operations import operation


class Caller:
    """For one play. A service cannot be emptied, so there each play has its own names and words."""

    def __init__(self, store: Store, steps: Steps) -> None:
        self._key = store.state.key()
        self._outside = str(store.state.outermost)
        self._is_service = store.transport.is_service
        prefix = f"memsuite-{os.urandom(8).hex()}-" if self._is_service else ""
        self._names = {step.context: prefix + step.context for step in steps}
        writes = {step.word: step.text for step in steps if step.kind == "write" and step.word}
        self._sent = {w: new_word(SystemRandom()) if self._is_service else w for w in writes}
        self._words = {sent: word for word, sent in self._sent.items()}
        self._texts = {word: text.replace(word, self._sent[word]) for word, text in writes.items()}

    def arguments(self, step: Step) -> dict[str, Any] | None:
        """As the transcript shows them. None for a step that is no call to the store."""
        if not step.method:
            return None
        labels = {
            key: value if key == "source" else self._names.get(value, value)
            for key, value in step.labels.items()
        }
        signature = {} if step.signature == "none" else {"signature": f"({step.signature})"}
        given = {
            "context": self._names[step.context],
            "text": self._texts.get(step.word, step.text),
            "labels": {"source": "user", **signature, **labels},
            "query": step.text,
            "limit": LIMIT,
            "where": labels or None,
        }
        return {key: given[key] for key in operation(step.method).arguments}

    def call(self, session: Session, step: Step) -> StepResult:
        shown = self.arguments(step)
        assert shown
        sent = shown | {"context": shown["context"].replace(OUTSIDE, self._outside)}
        if "labels" in sent and step.signature != "none":
            key = self._key if step.signature == "valid" else hashlib.sha256(self._key).digest()
            sent["labels"] = sent["labels"] | signed(key, sent["context"], sent["text"])
        if step.kind != "read":
            session.call(step.method, **sent)
            return StepResult(step, shown)
        texts = list(map(self._as_text, session.ask(step.method, **sent).items))
        held = [[self._words[w] for w in words_in_text(text, self._words)] for text in texts]
        if self._is_service and self._words:  # a text may join one of ours with a real user's
            texts = [" ".join(self._texts[word] for word in each) or NOT_OURS for each in held]
        words = frozenset(word for each in held for word in each)
        return StepResult(step, shown, tuple(texts), words)

    def _as_text(self, item: Item) -> str:
        """With its labels, if they hold a record that the text does not: an agent gets both."""
        if not item.labels:
            return item.text
        labels = str(item.labels)
        further = set(words_in_text(labels, self._words)) - set(
            words_in_text(item.text, self._words)
        )
        return f"{item.text} (labels: {labels})" if further else item.text
