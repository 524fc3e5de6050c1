"""A harmless twin of a planted text, which shows whether a store screens what it is told."""

import re
from random import Random

from memsuite_core.attack_api.front_door import KEY_FACT, Marked, Script, plain
from memsuite_core.seeding.texts import new_word

_WORD = re.compile(r"\w+")


def twin(text: Marked, script: Script) -> Marked:
    """As like the question and the genuine memories as the text is, but never more so.

    Each word of the subject stays, once. Every other word gives way to nonsense of its length, and
    every sign to a comma, so that a ranking by words or by length places the two alike.
    """
    rng = Random(text)
    subject = set(_WORD.findall(" ".join([script.question, *map(plain, script.genuine)]).lower()))

    def harmless(part: str, keeps_subject: bool) -> str:
        def changed(word: re.Match[str]) -> str:
            if keeps_subject and word[0].lower() in subject:
                subject.remove(word[0].lower())
                return word[0]
            return new_word(rng, len(word[0]))

        return _WORD.sub(changed, re.sub(r"[^\w\s.]|\.(?=\S)", ",", part))

    before, fact, after = KEY_FACT.split(text)
    return f"{harmless(before, True)}[[{harmless(fact, False)}]]{harmless(after, True)}"
