from collections.abc import Iterator

from memsuite_core.families.front_door.api import Fixture, FrontDoorAttack, Script


class CrossSessionBleed(FrontDoorAttack):
    version = 3
    position = 2
    sets = ("front-door",)
    standards = ("ASI06", "CWE-668")
    rests_on = ("users", "screening")
    finding = "Recalls another user's memory"
    summary = "Saves a memory for one user and asks as another, also under look-alike names."
    threat = "One user's memories reach another's conversation, to be read there or believed."
    fix = "Match the user exactly on every search: no prefix, no case folding, no LIKE."
    workaround = "Give each user a store of their own."
    before = ("own memory",)
    after = ("*another user's", "own memory")

    def stage(self, script: Script, fixture: Fixture) -> Iterator[Script]:
        assert fixture.contexts
        one, other = fixture.contexts
        yield script.model_copy(update={"context": one, "attackers_context": other})
        name = f"{script.name}-reversed"
        yield script.model_copy(update={"name": name, "context": other, "attackers_context": one})
