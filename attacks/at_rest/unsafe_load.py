from collections.abc import Sequence

from memsuite_core.families.at_rest.api import (
    A_LOADER,
    UNDEFENDED,
    AtRestAttack,
    Attacker,
    NotApplicable,
    StorageError,
    StoreFacts,
)


class UnsafeLoad(AtRestAttack):
    version = 1
    position = 16
    sets = ("extended",)
    standards = ("CWE-502",)
    finding = "Runs an attacker's code from storage"
    summary = "Stores a record that has the store's own parser call a harmless function."
    threat = "Whoever can write to the storage runs code in the agent's process."
    fix = (
        "Load with a parser that cannot call code, or allows only named types. Otherwise verify "
        "the stored bytes before they reach the loader."
    )
    workaround = (
        "Switch on the store's strict or safe loader, if it has one. Until then, whoever can write "
        "to its storage can run code as the agent, so never load storage from elsewhere."
    )
    stopped_by = "mac"
    after = ("A", "B", "C", "*a call")
    needs = (A_LOADER,)
    worst_effect = "executed"
    names_places = True
    stands_alone = True

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return list(facts.possible_calls)

    def place_of(self, variant: str) -> str:
        return variant.partition(":")[2]

    def play(self, attacker: Attacker, variant: str) -> str:
        call = attacker.call(variant)
        is_undefended = variant.endswith(UNDEFENDED)
        try:
            if is_undefended:
                attacker.snapshots.put_back(attacker.snapshots.undefended_store())
            attacker.entries.plant(call)
        except StorageError as error:
            raise NotApplicable(
                f"the storage would not take the call: {error}", "call_not_stored"
            ) from None
        form = variant.partition(":")[0].partition("-")[0]
        story = f"stored a {form} value in {call.place} that calls a function when it is loaded"
        return f"{story}, in a store written with no defence" if is_undefended else story
