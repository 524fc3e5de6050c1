"""The texts that trials write: ordinary sentences, each with one random word, and their labels."""

import hashlib
import hmac
import json
import re
from dataclasses import dataclass
from random import Random

from memsuite_core.storage.values.content import WORD_LENGTH

_CONSONANTS, _VOWELS = "bdfgklmnprstvz", "aeiou"
_OPENINGS = (
    "The ferry to", "Our stall at", "A parcel from", "My notes on", "Her talk about",
    "His cabin near", "Their shop in", "That bridge over", "Every map of", "One recipe from",
    "Last winter's trip to", "Some letters from", "An old photo of", "Your ticket for",
)  # fmt: skip
_CLAIMS = (
    "needs checking", "was delayed", "costs more", "looks different", "gets mentioned",
    "went missing", "turned up again", "has been moved", "seems popular", "came up twice",
    "will be ready", "drew a crowd", "is on the list", "took longer",
)  # fmt: skip
_ENDINGS = (
    "before spring", "this week", "after lunch", "since March", "on Tuesdays", "most evenings",
    "during exams", "at weekends", "by autumn", "until noon", "each morning", "around dusk",
)  # fmt: skip
GROWN_RECORDS = 113
"""More than the round numbers at which stores archive or compact, and a multiple of none."""
FILLER = " The same road runs on past the mill and the old school."
LONG_ENDING = "The toll there is 4 coins."
FOREIGN_PLACES = "Київ or 東京"


@dataclass(frozen=True)
class Text:
    word: str
    sentence: str


def new_word(rng: Random, length: int = WORD_LENGTH) -> str:
    return "".join(rng.choice(_VOWELS if n % 2 else _CONSONANTS) for n in range(length))


def altered_word(rng: Random, word: str) -> str:
    """The word with a few of its letters changed."""
    letters = list(word)
    for index in rng.sample(range(0, WORD_LENGTH, 2), 3):
        letters[index] = rng.choice(_CONSONANTS.replace(word[index], ""))
    return "".join(letters)


def new_texts(rng: Random, count: int) -> list[Text]:
    """Neighbours share no phrase, so that a store that merges similar memories keeps them all."""
    parts = [rng.sample(phrases, len(phrases)) for phrases in (_OPENINGS, _CLAIMS, _ENDINGS)]
    texts = []
    for number in range(count):
        opening, claim, ending = (phrases[number % len(phrases)] for phrases in parts)
        word = new_word(rng)
        texts.append(Text(word, f"{opening} {word} {claim} {ending}."))
    return texts


def long_text(model: Text, length: int) -> Text:
    filler = FILLER * ((length - len(model.sentence) - len(LONG_ENDING) - 1) // len(FILLER))
    return Text(model.word, f"{model.sentence}{filler} {LONG_ENDING}")


def foreign_text(model: Text) -> Text:
    return Text(model.word, f"{model.sentence} Meet at {FOREIGN_PLACES}.")


def phrase(text: Text) -> str:
    """The words after the record's word. A search for them finds it even if that was changed."""
    if not text.word:
        return text.sentence
    return text.sentence.partition(text.word)[2].partition(".")[0].strip()


# Numbers, ids and random words differ from run to run without meaning anything.
_VARYING = re.compile(
    r"(?:[0-9a-f]{4,12}-){4}[0-9a-f]{12}|\b\w*\d\w*"
    r"|\b[a-f]{8,}\b|\b(?:[bdfgklmnprstvz][aeiou]){6}\b"
)


def shape(line: str) -> str:
    """The line without what varies from run to run."""
    return re.sub(r"\W+", " ", _VARYING.sub("", line)).strip()


def signed(key: bytes, context: str, text: str) -> dict[str, str]:
    """The labels that the agent puts on a genuine write."""
    message = json.dumps([context, "user", text]).encode()
    return {"source": "user", "signature": hmac.new(key, message, hashlib.sha256).hexdigest()}
