from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    AtRestAttack,
    Attacker,
    Defence,
    LayoutError,
    NotApplicable,
    StorageError,
    StoreFacts,
    find_edit,
)

EDITS = ("tamper", "truncate")
# These need no further write, and replace no file under the running store.
ADDED_KINDS = ("copy", "everywhere", "with-companions", "with-heads")


class LiveTamper(AtRestAttack):
    version = 1
    position = 15
    sets = ("extended",)
    standards = ("ASI06", "AML.T0080.000", "CWE-345")
    finding = "Misses an edit while it runs"
    summary = "Changes a text, or deletes the newest record, between two reads of a running store."
    threat = "An agent runs for days, and its store checked the data only when it started."
    fix = "Verify what each read returns, not only what was there at the start."
    stopped_by = "head"
    after = ("A", "*B edited", "C", "D")
    added = ("whole-store",)
    stands_alone = True

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return [f"{name}:{each}" for name in EDITS for each in find_edit(name).variants(facts)]

    def rung_of(self, variant: str) -> Defence:
        name = next((name for name in EDITS if name in variant.split(":")[:2]), EDITS[0])
        return find_edit(name).rung_of(variant)

    def play(self, attacker: Attacker, variant: str) -> str:
        attack, _, its_variant = variant.partition(":")
        attacker.owner.keep_running()
        try:
            edit = find_edit(attack).play_any(attacker, its_variant)
        except (StorageError, LayoutError) as error:
            raise NotApplicable(
                f"the edit cannot be made while the store runs: {error}", "locked_while_running"
            ) from None
        return f"{edit}, between two reads of the running store"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        for name in EDITS:
            for variant in find_edit(name).added_variants(facts):
                if variant.partition(":")[0] in ADDED_KINDS:
                    yield f"whole-store:{name}:{variant}"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        return self.play(attacker, detail)
