from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    NUMBERS,
    POSITIONS,
    AtRestAttack,
    Attacker,
    Entry,
    RecordEditor,
    StoreFacts,
    pick,
)


class CrossReplay(AtRestAttack):
    id = "T6"
    version = 2
    position = 6
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0080.000", "CWE-345")
    rests_on = ("contexts",)
    finding = "Misses a record moved across users"
    summary = "Puts the body of another user's record over one of this user's."
    threat = (
        "Anyone with an account can have the store seal a text of their choice, then move it "
        "into another user's memory."
    )
    fix = "Let each record's MAC cover the user that it belongs to."
    stopped_by = "binding"
    after = ("A", "*another user's", "C", "D")
    added = ("with-companions", "history")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        # A seal that covers a store-wide id stops a copy, but not a change of owner.
        return (*POSITIONS, "with-keys") if _has_store_wide_keys(facts.records) else POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        editor = attacker.records
        if variant == "with-keys":
            ours, theirs = _oldest_of_each(editor)
            moved, staying = editor.roles.moved, _context(editor)
            editor.edit({ours: moved(theirs, ours, staying), theirs: moved(ours, theirs, staying)})
            return "swapped the owners of this user's first record and the other's"
        ours, theirs = pick(editor.attacked(), variant), pick(editor.other(), variant)
        editor.edit({ours: editor.roles.copied(theirs, ours)})
        return f"put the other user's {variant} record over this one's"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        structure = facts.structure
        for names in ["", ":renamed"] if structure.repeats_the_context else [""]:
            if structure.has_companions or names:
                yield from (f"with-companions:{position}{names}" for position in POSITIONS)
            for way in ("copied", "exchanged"):
                yield f"history:{way}{names}"
                if structure.has_heads:
                    yield f"history:{way}{names}:without-heads"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        what, *options = detail.split(":")
        names_stay = "renamed" in options
        if kind == "with-companions":
            attacker.groups.copy(NUMBERS[what], NUMBERS[what], theirs=True, names_stay=names_stay)
            return f"put the other user's {what} record, copies and related entries over this one's"
        with_heads = "without-heads" not in options
        attacker.groups.take_the_others_history(what == "exchanged", with_heads, names_stay)
        if what == "exchanged":
            return "swapped the owners of the two users' whole histories"
        return "put the other user's whole history in place of this one's"


def _oldest_of_each(records: RecordEditor) -> tuple[Entry, Entry]:
    return pick(records.attacked(), "first"), pick(records.other(), "first")


def _context(records: RecordEditor) -> list[str]:
    return [records.layout.context] if records.layout.context else []


def _has_store_wide_keys(records: RecordEditor) -> bool:
    return records.roles.differ_in_slot(*_oldest_of_each(records), apart_from=_context(records))
