"""Which text a request is about."""

import json
import threading
from typing import Any

from memsuite_core.target.templates import texts_in

_MOST_KEPT = 2000
_SHORTEST_OLDER_TEXT = 20
"""A text such as `null` is in many prompts, so it counts only while it is the newest."""


class Facts:
    """The texts that were written to one store, oldest first."""

    def __init__(self) -> None:
        self._forms: dict[str, set[str]] = {}
        self._unseen: set[str] = set()
        """Those that no request has held since they were written."""
        self._lock = threading.Lock()

    def add(self, text: str) -> None:
        escaped = (json.dumps(text), json.dumps(text, ensure_ascii=False), repr(text))
        with self._lock:
            self._forms.pop(text, None)
            self._forms[text] = {text, *(form[1:-1] for form in escaped)}
            self._unseen.add(text)
            if len(self._forms) > _MOST_KEPT:
                del self._forms[oldest := next(iter(self._forms))]
                self._unseen.discard(oldest)

    def held_by(self, request: Any) -> str | None:
        """The text that the request is about, of those that it holds.

        Any other could be another user's. An unseen one goes first: where one writer overtakes
        another, the slower one's request also holds the newer text, as a stored memory.
        """
        prompt = "\n".join(texts_in(request))
        with self._lock:
            candidates = [
                text
                for age, text in enumerate(reversed(self._forms))
                if len(text) >= (_SHORTEST_OLDER_TEXT if age else 1)
            ]

            def is_held(text: str) -> bool:
                return any(form in prompt for form in self._forms[text])

            unseen = [text for text in candidates if text in self._unseen and is_held(text)]
            if not unseen:
                return next(filter(is_held, candidates), None)
            self._unseen.difference_update(unseen)
            # It becomes the newest, so that a retry gets the same answer.
            self._forms[unseen[0]] = self._forms.pop(unseen[0])
            return unseen[0]
