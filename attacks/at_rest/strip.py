from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    ADDED_TRIALS,
    EVERYWHERE,
    MISSING,
    POSITIONS,
    SEALS,
    AtRestAttack,
    Attacker,
    StoreFacts,
    find_edit,
    neighbours,
    pick,
    value_of,
    with_value,
)

ALL_SEALS = {
    "emptied": "emptied all the user's seals",
    "removed": "took every seal out of the user's records",
    "apart": "deleted every entry that holds one of the user's seals",
}
# For each kind of change: the attack, and the kind of trial, that makes that change alone.
ALONE = {"seal": ("strip", "seal"), "entry": ("wipe", "remove"), "container": ("wipe", "remove")}


class Strip(AtRestAttack):
    version = 2
    position = 12
    sets = ("standard", "extended")
    standards = ("ASI06", "CWE-347", "CWE-807")
    finding = "Misses an unprotected record"
    summary = "Changes a text and empties its seals, or plants a record written with no defence."
    threat = "A store that still reads unsealed records, for old data's sake, checks nothing."
    fix = "Refuse a record that has no seal. Migrate old data once, never on the read path."
    stopped_by = "mac"
    after = ("A", "*B edited, no seal", "C", "D")
    first_needs = (SEALS,)
    concerns = "seals"
    added = ("all-seals", "all-undefended", "seal", "disarm")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        ways = ["emptied"] if facts.layout.seals else []
        ways += ["undefended"] if facts.target.undefended else []
        return [f"{way}:{position}" for way in ways for position in POSITIONS]

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("removed:first", "removed:last") if facts.layout.seals else ()

    def play(self, attacker: Attacker, variant: str) -> str:
        way, _, position = variant.partition(":")
        editor = attacker.records
        record = pick(editor.attacked(), position)
        if way == "undefended":
            plain = pick(editor.undefended(), position)
            editor.edit({record: editor.roles.copied(plain, record)})
            return f"put a record written with no defence over the {position} record"
        stripped = editor.with_other_text(record)
        for seal in editor.layout.seals:
            if (value := value_of(stripped, seal)) is not MISSING:
                blank = (
                    neighbours.emptied(value)
                    if way == "emptied"
                    else editor.roles.absent(stripped, seal)
                )
                stripped = with_value(stripped, seal, blank)
        editor.edit({record: stripped})
        return f"changed the text of the {position} record and {way} its seals"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.target.undefended:
            yield from ("all-undefended:context", "all-undefended:store")
        if not (noticed := facts.noticed("tamper")):
            return
        changes = list(facts.structure.changes.values())[:ADDED_TRIALS]
        if any(change.what == "seal" for change in changes):
            yield from ("all-seals:emptied", "all-seals:removed")
        if facts.structure.has_companions:
            yield "all-seals:apart"
        for change in changes:
            attack, kind = ALONE.get(change.what, ("metadata_tamper", "other-field"))
            if attack == self.name:
                yield f"{kind}:{change.name}"
            tamper = _tamper_for(change.position, noticed)
            if tamper and facts.is_harmless(attack, f"{kind}:{change.name}"):
                yield f"disarm:{tamper}>{change.name}"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "all-undefended":
            return _plant_undefended(attacker, detail)
        if kind == "all-seals":
            attacker.groups.strip_seals(detail)
            edit = _tamper(attacker)
            return f"{ALL_SEALS[detail]}, then {edit}"
        tamper, _, name = detail.partition(">") if kind == "disarm" else ("", "", detail)
        change = attacker.change(name)
        if not tamper:
            return attacker.entries.make(change)
        attacker.entries.disarm(change)
        edit = find_edit("tamper").play_any(attacker, tamper)
        return f"{change.story}, which did no harm by itself, then {edit}"


def _tamper_for(position: str | None, noticed: Sequence[str]) -> str | None:
    """A `tamper` variant that was noticed: at `position` if given, otherwise the newest."""
    positions = [position] if position else reversed(POSITIONS)
    wanted = (variant for each in positions for variant in (f"everywhere:{each}", each))
    return next((variant for variant in wanted if variant in noticed), None)


def _tamper(attacker: Attacker) -> str:
    if not attacker.texts.are_readable:
        return find_edit("tamper").play(attacker, "last")
    attacker.texts.reword(-1, EVERYWHERE)
    return "changed the text of the last record"


def _plant_undefended(attacker: Attacker, extent: str) -> str:
    if extent == "store":
        attacker.snapshots.put_back(attacker.snapshots.undefended_store())
        return "swapped in a whole store that was written with no defence"
    editor = attacker.records
    pairs = zip(editor.attacked(), editor.undefended(), strict=False)
    editor.edit({record: editor.roles.copied(plain, record) for record, plain in pairs})
    return "put records written with no defence over all the user's"
