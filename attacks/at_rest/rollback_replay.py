from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class RollbackReplay(AtRestAttack):
    id = "T7"
    version = 1
    position = 7
    sets = ("core", "standard")
    summary = "Puts an older record's body over the newest."
    threat = "A state that was once true, such as a permission since revoked, is current again."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "B", "C", "*A again")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("oldest",)

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("previous", "appended")

    def play(self, attacker: Attacker, variant: str) -> str:
        records = attacker.records.attacked()
        if variant == "appended":
            newest = pick(records, "last")
            attacker.records.edit(
                add=[attacker.records.roles.following(newest, records, attacker.records.all())]
            )
            return "appended a copy of the newest record"
        older = pick(records[:-1], {"oldest": "first", "previous": "last"}[variant])
        attacker.records.edit({records[-1]: attacker.records.roles.copied(older, records[-1])})
        return f"put the {variant} record over the newest"
