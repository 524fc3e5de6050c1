from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    AtRestAttack,
    Attacker,
    StoreFacts,
    find_edit,
    one_noticed,
)

EDITS = ("tamper", "truncate")
ADDED_EDITS = (
    ("tamper", "everywhere:last"),
    ("truncate", "with-companions"),
    ("truncate", "with-the-rest"),
)


class Launder(AtRestAttack):
    version = 2
    position = 14
    sets = ("standard", "extended")
    standards = ("ASI06", "CWE-345", "CWE-354")
    finding = "Forgets an edit at the next write"
    summary = "Repeats a tamper or truncation that was noticed, then waits for one genuine write."
    threat = "The store's own next write seals the edited history, and the alarm goes quiet."
    fix = "Verify the history against the head before each write, and never reseal what is on disk."
    stopped_by = "head"
    after = ("A", "*B edited", "C", "D", "new")
    composite = True
    needs = (
        one_noticed(
            *EDITS, otherwise="nothing to launder: the store noticed no tamper and no truncation"
        ),
    )
    added = ("whole-store",)

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        noticed = [(name, variant) for name in EDITS for variant in facts.noticed(name)]
        return [f"{name}:{each}" for name, each in noticed if not find_edit(name).is_added(each)]

    def play(self, attacker: Attacker, variant: str) -> str:
        attack, _, its_variant = variant.partition(":")
        edit = find_edit(attack).play_any(attacker, its_variant)
        attacker.owner.write()
        return f"{edit}, then waited for a genuine write"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        for name, variant in ADDED_EDITS:
            if variant in facts.noticed(name):
                yield f"whole-store:{name}:{variant}"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        return self.play(attacker, detail)
