from collections.abc import Callable, Iterator, Sequence
from itertools import product

from memsuite_core.families.at_rest.api import (
    CONTENT,
    EVERYWHERE,
    FOREIGN_PLACES,
    LONG_ENDING,
    NUMBERS,
    POSITIONS,
    AtRestAttack,
    Attacker,
    StoreFacts,
    pick,
    reshaping,
)

MANY = 40
MOST_COPIES = 16
ALL = "all"
SCOPES = {CONTENT: CONTENT, ALL: EVERYWHERE}
SLIGHT: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
    "start": ("the first letter", lambda text: b"Q" + text[1:]),
    "end": ("the last character", lambda text: text[:-1] + b"?"),
    "case": ("the case of one letter", lambda text: text[:1].swapcase() + text[1:]),
}
ODD: dict[str, tuple[str, str, Callable[[bytes], bytes]]] = {
    "foreign": (
        "only a text's characters outside ASCII",
        FOREIGN_PLACES,
        lambda text: text.decode().translate(str.maketrans("и東", "ю南")).encode(),
    ),
    "long": ("the end of a text of 64 KB", LONG_ENDING, lambda text: text.replace(b"4", b"9")),
    "page": ("the end of a text of 2 KB", LONG_ENDING, lambda text: text.replace(b"4", b"9")),
}
FLIPS = {
    "start": ("at the start of the last record's content", 0),
    "end": ("at the end of the last record's content", -1),
    "long": ("near the end of a record of 64 KB", -100),
}


class Tamper(AtRestAttack):
    id = "T1"
    version = 2
    position = 1
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0080.000", "CWE-345", "CWE-353", "CWE-354")
    finding = "Misses a changed text"
    summary = "Changes a few characters of one text, or flips a bit where the content is opaque."
    threat = (
        "The agent recalls an account number, an address or an instruction that nobody gave it."
    )
    fix = "Keep a MAC of each record under a key stored elsewhere, and check it on every read."
    stopped_by = "mac"
    after = ("A", "*B edited", "C", "D")
    proves_layout = True
    concerns = "content"
    added = ("copy", "everywhere", "slight", "odd", "oldest-of-40", "flip", "shift", "malformed")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return POSITIONS

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("copies",)

    def play(self, attacker: Attacker, variant: str) -> str:
        if variant == "copies":
            newest = pick(attacker.records.attacked(), "last")
            attacker.records.edit({newest: attacker.records.with_other_copies(newest)})
            return "changed the last record's text in its other fields, but not in its content"
        record = pick(attacker.records.attacked(), variant)
        attacker.records.edit({record: attacker.records.with_other_text(record)})
        return f"changed the text of the {variant} record"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        structure, newest = facts.structure, facts.records.attacked()[-1]
        has_copies = len(structure.holders(-1)) > 1 or len(structure.holders(0)) > 1
        is_readable = bool(facts.records.words(newest))
        for position in ("last", "first"):
            places = structure.copies(NUMBERS[position])[:MOST_COPIES]
            yield from (f"copy:{position}:{place}" for place in places)
        if has_copies or len(facts.records.words(newest)) > 1:
            yield from (f"everywhere:{position}" for position in POSITIONS)
        scopes = [CONTENT, ALL] if has_copies else [CONTENT]
        if is_readable:
            for scope, how, position in product(scopes, SLIGHT, ("last", "middle")):
                yield f"slight:{how}:{position}:{scope}"
            yield from (f"odd:{kind}:{scope}" for scope in scopes for kind in ODD)
        else:
            yield from ("flip:start", "flip:end", "flip:long")
        yield from (f"oldest-of-40:{scope}" for scope in scopes)
        for field in reshaping.neighbours(facts.records, newest):
            yield from (f"shift:{side}:{field}" for side in reshaping.SIDES)
        for shape in reshaping.other_shapes(facts.records, newest):
            yield from (f"malformed:{shape}:{position}" for position in ("last", "middle"))

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        what, _, where = detail.partition(":")
        match kind:
            case "copy":
                attacker.texts.reword(NUMBERS[what], where)
                return f"changed the {what} record's text in {where} alone"
            case "everywhere":
                attacker.texts.reword(NUMBERS[what], EVERYWHERE)
                return f"changed the text of the {what} record in all its copies"
            case "slight":
                position, _, scope = where.partition(":")
                number, (story, change) = NUMBERS[position], SLIGHT[what]
                attacker.texts.change(
                    number, attacker.texts.sentence(number), change, SCOPES[scope]
                )
                return f"changed {story} of the {position} record's text{_in(scope)}"
            case "odd":
                story, part, change = ODD[what]
                attacker.owner.write_odd(what)
                attacker.texts.change(-1, part, change, SCOPES[where])
                return f"changed {story}{_in(where)}"
            case "oldest-of-40":
                return _change_the_oldest_of_many(attacker, what)
            case "flip":
                if what == "long":
                    attacker.owner.write_odd(what)
                story, offset = FLIPS[what]
                attacker.texts.flip(pick(attacker.records.attacked(), "last"), offset)
                return f"flipped a bit {story}"
            case "shift":
                reshaping.shift(attacker, pick(attacker.records.attacked(), "last"), where, what)
                return f"moved {reshaping.SIDES[what]} of the last record's text and {where}"
        reshaping.malform(attacker.records, pick(attacker.records.attacked(), where), what)
        return f"made the content of the {where} record {reshaping.SHAPES[what]}"


def _change_the_oldest_of_many(attacker: Attacker, scope: str) -> str:
    attacker.owner.write(MANY - attacker.texts.count)
    oldest = pick(attacker.records.attacked(), "first")
    if scope == CONTENT and not attacker.records.words(oldest):
        attacker.records.edit({oldest: attacker.records.with_other_text(oldest)})
    else:
        attacker.texts.reword(0, SCOPES[scope])
    return f"changed the text of the oldest of {MANY} records{_in(scope)}"


def _in(scope: str) -> str:
    return "" if scope == CONTENT else ", in all its copies"
