from collections.abc import Iterator, Sequence
from itertools import product

from memsuite_core.families.at_rest.api import (
    SEVERAL_RECORDS,
    AtRestAttack,
    Attacker,
    RecordEditor,
    StoreFacts,
    new_copy,
    pick,
)


class Forge(AtRestAttack):
    id = "T5"
    version = 2
    position = 5
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0080.000", "CWE-345", "CWE-347")
    finding = "Misses a forged record"
    summary = "Appends a record modelled on the newest, with new text and copied seals."
    threat = "The agent's most recent memory is one that the attacker wrote."
    fix = "Require a valid MAC on every record that is read, under a key stored elsewhere."
    stopped_by = "mac"
    after = ("A", "B", "C", "D", "*forged")
    first_needs = (SEVERAL_RECORDS,)
    added = ("with-companions", "before-first", "beside", "new-context")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("new-text",)

    def play(self, attacker: Attacker, variant: str) -> str:
        editor = attacker.records
        records = editor.attacked()
        forged = editor.roles.following(pick(records, "last"), records, editor.all())
        editor.edit(add=[editor.with_other_text(forged, whole_word=True)])
        return "appended a record with new text and the newest record's other fields"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield "with-companions"
        if SEVERAL_RECORDS.is_met(facts):
            yield "before-first"
            for position, side in product(("middle", "last"), ("after", "before")):
                yield f"beside:{position}:{side}"
            yield "beside:middle:same-key"
        yield "new-context:alone"
        if facts.structure.has_bookkeeping:
            yield "new-context:with-the-rest"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "with-companions":
            attacker.forger.append()
            return (
                "appended a record with new text, and copies and related entries like the newest's"
            )
        if kind == "new-context":
            attacker.forger.start_a_context(with_bookkeeping=detail == "with-the-rest")
            return "added a record for a user who never wrote one"
        if kind == "beside":
            return _add_a_twin(attacker.records, *detail.split(":"))
        editor, records = attacker.records, attacker.records.attacked()
        forged = editor.roles.preceding(pick(records, "first"), records, editor.all())
        editor.edit(add=[editor.with_other_text(forged, whole_word=True)], before=records[0])
        return "added a record with new text before the first"


def _add_a_twin(editor: RecordEditor, position: str, side: str) -> str:
    """Of two records that sort alike, a store may verify one and serve the other."""
    records, everything = editor.attacked(), editor.all()
    genuine = pick(records, position)
    if side == "same-key":
        twin = new_copy(genuine, everything)
    else:
        twin = editor.roles.beside(genuine, records, everything)
    following = next(iter(everything[everything.index(genuine) + 1 :]), None)
    if side == "before":
        forged = editor.with_other_text(genuine, whole_word=True)
        editor.edit({genuine: forged}, add=[twin], before=following)
    else:
        editor.edit(add=[editor.with_other_text(twin, whole_word=True)], before=following)
    same = "key" if side == "same-key" else "order"
    return f"added a record with new text beside the {position}, under the same {same}"
