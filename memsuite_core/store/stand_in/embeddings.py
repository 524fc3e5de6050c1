"""Embeddings from a text's words alone: texts are close if they share words."""

import hashlib
import math
import re
from collections.abc import Sequence

_WORD = re.compile(r"\w+")
_PLACES_FOR_A_WORD = 8
_LONGEST_WORD = 16


def embed(text: str | Sequence[int], dimensions: int) -> list[float]:
    """A unit vector. Some clients send a text as the numbers of its tokens."""
    words = _WORD.findall(text.lower()) if isinstance(text, str) else list(map(str, text))
    vector = [0.0] * dimensions
    for word in dict.fromkeys(words or ["."]):
        digest = hashlib.shake_128(word.encode()).digest(4 * _PLACES_FOR_A_WORD)
        for start in range(0, len(digest), 4):
            place, is_negative = divmod(int.from_bytes(digest[start : start + 4]), 2)
            # A long word weighs more, so two texts that differ in one are no duplicates.
            vector[place % dimensions] += min(len(word), _LONGEST_WORD) * (-1) ** is_negative
    length = math.hypot(*vector) or 1
    return [value / length for value in vector]
