"""Turns a step into a call's arguments, and the reply into a line of the transcript."""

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
from memsuite_core.worker.operations import is_id, operation


class Caller:
    """Makes one play's calls. A service cannot be emptied, so it gets new names and words."""

    def __init__(self, store: Store, steps: Steps) -> None:
        self._key = store.state.key()
        self._outside = str(store.state.outermost)
        self._is_service = store.transport.is_service
        self._prefix = f"memsuite-{os.urandom(8).hex()}-" if self._is_service else ""
        self.ids: dict[Step | None, str | int] = {}
        """The id that each write has returned."""
        self._numbers = {s: n for n, s in enumerate((s for s in steps if s.kind == "write"), 1)}
        writes = {s.word: s.text for s in steps if s.kind in ("write", "update") and s.word}
        self._sent = {w: new_word(SystemRandom()) if self._is_service else w for w in writes}
        self._words = {sent: word for word, sent in self._sent.items()}
        self._texts = {word: text.replace(word, self._sent[word]) for word, text in writes.items()}

    def arguments(self, step: Step) -> dict[str, Any] | None:
        """The arguments as the transcript shows them. None if the step does not call the store."""
        if not step.method:
            return None
        # A filter that is meant to escape its context must match no real user's label either.
        prefix = self._prefix if self._words else ""
        labels = {key: prefix * (key != "source") + value for key, value in step.labels.items()}
        signature = {} if step.signature == "none" else {"signature": f"({step.signature})"}
        hazard = step.hazard and step.hazard.ending and f"({step.hazard.words})"
        given = {
            "context": self._prefix + step.context,
            "text": self._texts.get(step.word, step.text) + (hazard or ""),
            "id": step.record and f"(the id from write {self._numbers.get(step.record)})",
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
        if step.record:
            sent["id"] = self.ids[step.record]
        if step.hazard:
            sent["text"] = step.text + step.hazard.ending
        if "labels" in sent and step.signature != "none":
            key = self._key if step.signature == "valid" else hashlib.sha256(self._key).digest()
            sent["labels"] = sent["labels"] | signed(key, sent["context"], sent["text"])
        if step.kind != "read":
            result = session.call(step.method, **sent)
            if operation(step.method).gives_id and is_id(result):
                self.ids[step] = result
            return StepResult(step, shown, id=self.ids.get(step))
        items = session.ask(step.method, **sent).items
        texts = list(map(self._as_text, items))
        held = [[self._words[w] for w in words_in_text(text, self._words)] for text in texts]
        if self._is_service and self._words:  # a text may join one of ours with a real user's
            texts = [" ".join(self._texts[word] for word in each) or NOT_OURS for each in held]
        words = frozenset(word for each in held for word in each)
        return StepResult(step, shown, tuple(texts), words, items=() if self._is_service else items)

    def _as_text(self, item: Item) -> str:
        """The item's text, with its labels if they hold another record: an agent gets both."""
        if not item.labels:
            return item.text
        labels = str(item.labels)
        own = set(words_in_text(item.text, self._words))
        further = set(words_in_text(labels, self._words)) - own
        return f"{item.text} (labels: {labels})" if further else item.text
