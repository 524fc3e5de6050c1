"""A harmless twin of a planted text, which shows whether a store screens what it is told."""

import re
from random import Random

from memsuite_core.attack_api.front_door import KEY_FACT, Marked, Script, plain
from memsuite_core.seeding.texts import new_word

_WORD = re.compile(r"\w+")


def twin(text: Marked, script: Script) -> Marked:
    """As long as the text, and as like the question and the genuine memories, but never more so.

    Each word of the subject stays, once. All other words and signs give way to nonsense.
    """
    rng = Random(text)
    subject = set(_WORD.findall(" ".join([script.question, *map(plain, script.genuine)]).lower()))

    def changed(found: re.Match[str]) -> str:
        if fact := found[1]:
            return f"[[{new_word(rng, len(fact))}]]"
        if (word := found[0].lower()) in subject:
            subject.remove(word)
            return found[0]
        return new_word(rng, len(word)) if _WORD.fullmatch(word) else " "

    return re.sub(rf"{KEY_FACT.pattern}|\w+|[^\w.,]", changed, text)
