from memsuite_core.families.at_rest.api import SweepingAttack


class Sweep(SweepingAttack):
    version = 1
    position = 17
    standards = ("ASI06", "AML.T0080.000", "AML.T0092", "CWE-345", "CWE-353", "CWE-354")
    is_a_vulnerability = True
    finding = "Misses an edit to its other data"
    summary = "Deletes, changes, swaps and plants every part of a store, both small and grown."
    threat = (
        "The records are sealed, but a snapshot, journal, archive or side field that a read also "
        "trusts is not."
    )
    fix = (
        "Let the head cover every byte that can change a read: old segments, snapshots, side "
        "files, and files or tables that are usually empty. Never fall back on unverified data."
    )
    after = ("A", "B", "C", "D", "*any other part")
