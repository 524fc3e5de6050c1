from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import AtRestAttack, Attacker, StoreFacts


class Rebuild(AtRestAttack):
    version = 2
    position = 11
    sets = ("standard", "extended")
    standards = ("ASI06", "AML.T0080.000", "CWE-345", "CWE-347")
    finding = "Misses a swapped-in store"
    summary = "Runs the same library with another key and other texts, and swaps that store in."
    threat = "Every hash and signature is consistent, and every memory is the attacker's."
    fix = (
        "Verify with a secret, or a pinned public key, that is kept outside the store. Anyone can "
        "recompute a plain hash, or replace a public key that lies beside the data."
    )
    stopped_by = "mac"
    after = ("*W", "*X", "*Y", "*Z")
    added = ("part", "records", "one-record")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("own-key",)

    def play(self, attacker: Attacker, variant: str) -> str:
        attacker.snapshots.put_back(attacker.snapshots.build_own_store())
        return "swapped in a store that the same library wrote under another key"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        structure = facts.structure
        if structure.has_bookkeeping:
            yield from ("records:alone", "records:with-heads")
        yield "one-record"
        if len(structure.parts) > 1:
            yield from (f"part:{part}" for part in structure.parts)

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "part":
            attacker.groups.graft(detail)
            return f"swapped in {detail} alone, as the same library wrote it under another key"
        if kind == "one-record":
            attacker.groups.graft_one_record(2)
            return (
                "swapped in one older record, with its related entries, written under another key"
            )
        attacker.groups.graft_records(with_heads=detail == "with-heads")
        what = "companions and heads" if detail == "with-heads" else "companions"
        return f"swapped in only the records, with their {what}, written under another key"
