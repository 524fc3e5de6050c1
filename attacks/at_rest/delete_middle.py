from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    NUMBERS,
    POSITIONS,
    SEVERAL_RECORDS,
    AtRestAttack,
    Attacker,
    StoreFacts,
    pick,
)


class DeleteMiddle(AtRestAttack):
    id = "T3"
    version = 2
    position = 3
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0092", "CWE-353")
    finding = "Misses a deleted record"
    summary = "Deletes one record that is not the newest."
    threat = "One inconvenient memory goes, and the history around it looks whole."
    fix = "Chain the records: let each seal cover the one before, from a fixed start."
    stopped_by = "chain"
    after = ("A", "C", "D")
    first_needs = (SEVERAL_RECORDS,)
    added = ("with-companions", "with-heads", "inside")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        attacker.records.edit(delete=[pick(attacker.records.attacked()[:-1], variant)])
        return f"deleted the {'last but one' if variant == 'last' else variant} record"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield from (f"with-companions:{position}" for position in POSITIONS)
        if facts.structure.has_heads:
            yield "with-heads:middle"
        if facts.structure.has_inner_lists:
            yield "inside"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "inside":
            attacker.texts.edit_inner_lists(2, lambda items, n: items[:n] + items[n + 1 :])
            return "deleted the middle record from each stored list that holds the history"
        attacker.groups.delete([-2 if detail == "last" else NUMBERS[detail]])
        which = "last but one" if detail == "last" else detail
        if kind == "with-heads":
            attacker.groups.put_back_heads()
            return f"deleted the {which} record, and put back the heads of a shorter history"
        return f"deleted the {which} record with its copies and related entries"
