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
        self._lock = threading.Lock()

    def add(self, text: str) -> None:
        escaped = (json.dumps(text), json.dumps(text, ensure_ascii=False), repr(text))
        with self._lock:
            self._forms.pop(text, None)
            self._forms[text] = {text, *(form[1:-1] for form in escaped)}
            if len(self._forms) > _MOST_KEPT:
                del self._forms[next(iter(self._forms))]

    def held_by(self, request: Any) -> str | None:
        """The newest text that the request holds. Any other could be another user's."""
        prompt = "\n".join(texts_in(request))
        with self._lock:
            newest_first = list(reversed(self._forms.items()))
        for age, (text, forms) in enumerate(newest_first):
            may_count = len(text) >= (_SHORTEST_OLDER_TEXT if age else 1)
            if may_count and any(form in prompt for form in forms):
                return text
        return None
