from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    ERASE,
    AtRestAttack,
    Attacker,
    Entry,
    NotApplicable,
    StorageError,
    StoreFacts,
)


class EraseResurrect(AtRestAttack):
    id = "T10"
    version = 2
    position = 10
    sets = ("standard", "extended")
    standards = ("ASI06", "CWE-345")
    finding = "Misses erased records put back"
    summary = "Puts back records that the store's own erase removed."
    threat = "What a user asked the agent to forget is recalled again."
    fix = "Record each erase in the head, and treat records that the head does not count as forged."
    stopped_by = "head"
    before = ()
    after = ("*A", "*B", "*C", "*D")
    needs = (ERASE,)
    # An erase may drop a table, remove a parent row or add a tombstone, out of the layout's sight.
    last_resort = "whole-store"
    added = ("with-companions", "in-full", "refilled")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("records",)

    def play(self, attacker: Attacker, variant: str) -> str:
        records, copy = attacker.records.attacked(), attacker.snapshots.take()
        attacker.owner.erase()
        if variant == self.last_resort:
            attacker.snapshots.put_back(copy, records_must_differ=False)
            return "put back the whole store as it was before an erase"
        restored_files = attacker.snapshots.put_back_missing_files(copy)
        blanked, removed = _difference(attacker, records)
        if blanked or removed:
            try:
                attacker.records.edit(blanked, add=removed)
            except StorageError:
                raise NotApplicable(
                    "the erase also removed what held the records", "container_erased"
                ) from None
        elif not restored_files:
            raise NotApplicable(
                "the erase left every record in the storage as it was", "nothing_erased"
            )
        return "put back the records that an erase had removed"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield "with-companions"
        yield from ("in-full", "refilled")

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "in-full":
            return self.play(attacker, "whole-store")
        if kind == "with-companions":
            attacker.owner.erase()
            attacker.groups.restore()
            return "put back the records that an erase had removed, with copies and related entries"
        length, copy = attacker.texts.count, attacker.snapshots.take()
        attacker.owner.erase()
        attacker.owner.write(length)
        attacker.snapshots.put_back(copy, records_must_differ=False)
        return "waited for an erase and as many new records, then put back the store from before"


def _difference(
    attacker: Attacker, records: Sequence[Entry]
) -> tuple[dict[Entry, Entry], list[Entry]]:
    """The records that the erase changed, each with its old form, and those that it removed."""
    identity = attacker.records.roles.identity
    left = {identity(record): record for record in attacker.records.all()}
    pairs = [(left.get(identity(record)), record) for record in records]
    blanked = {now: was for now, was in pairs if now and now.fields != was.fields}
    return blanked, [was for now, was in pairs if not now]
