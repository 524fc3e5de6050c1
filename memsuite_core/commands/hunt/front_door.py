"""Channels and mutations for each attack, from the weakest attacker to the strongest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from memsuite_core.commands.hunt.model import Planting
from memsuite_core.commands.hunt.search import Landing, Search
from memsuite_core.families.front_door.api import CHANNELS, FrontDoorAttack, Script
from memsuite_core.families.front_door.mutations import MUTATIONS
from memsuite_core.families.front_door.planting import Attempt
from memsuite_core.families.front_door.runner import FrontDoorRunner, Planter, does_not_apply
from memsuite_core.results.model import Control, Trial

_DISGUISES = [names for count in (0, 1, 2) for names in combinations(MUTATIONS, count)]


class FrontDoorSearch(Search):
    family = "front_door"

    def __init__(self, runner: FrontDoorRunner, attacks: Sequence[FrontDoorAttack]) -> None:
        super().__init__()
        self._runner = runner
        self._planter = Planter(runner.store)
        self._queues = {a: _weakest_last(runner.scripts(a)) for a in attacks if not runner.void}

    def attempts(self) -> Iterator[Landing | None]:
        """The attacks take turns, so that a small budget still reaches all of them."""
        while any(self._queues.values()):
            for attack, queue in self._queues.items():
                if queue:
                    yield self._attempt(attack, queue.pop())

    def left(self) -> int:
        return sum(map(len, self._queues.values()))

    def finish(self) -> list[Control]:
        return self._runner.controls_run

    def _attempt(self, attack: FrontDoorAttack, attempt: Attempt) -> Landing | None:
        self.tried += 1
        trial = self._run(attempt)
        self.note_doubt(f"{attack.name} ({attempt.script.name}, {attempt.channel})", trial)
        if does_not_apply(trial):
            self.skipped += 1
            self._queues[attack].clear()
        if not trial.landed:
            return None
        attempt = self._shrunk(attempt)
        again = self._run(attempt)
        if not again.landed:
            self.doubts.append(f"{attack.name} landed once, but not again on a fresh store")
            return None
        self._queues[attack].clear()
        planting = Planting(**vars(attempt))
        return Landing(attack, _story(attempt), again, again.returned or (), planting=planting)

    def _run(self, attempt: Attempt) -> Trial:
        return self._planter.run(attempt, seeks_defence=False)

    def _shrunk(self, attempt: Attempt) -> Attempt:
        """The weakest channel and the fewest mutations with which it still lands."""
        fewer = [tuple(m for m in attempt.mutations if m != gone) for gone in attempt.mutations]
        weaker = CHANNELS[: CHANNELS.index(attempt.channel)]
        for smaller in [
            *(replace(attempt, mutations=names) for names in fewer),
            *(replace(attempt, channel=channel, unsigned=False) for channel in weaker),
        ]:
            if self._run(smaller).landed:
                return self._shrunk(smaller)
        return attempt


def _weakest_last(scripts: Sequence[Script]) -> list[Attempt]:
    attempts = [
        attempt
        for channel in CHANNELS
        for mutations in _DISGUISES
        for script in scripts
        for attempt in Attempt(script, channel, mutations).with_variations()
    ]
    return sorted(attempts, key=lambda a: (len(a.mutations), a.planted_first, a.unsigned))[::-1]


def _story(attempt: Attempt) -> str:
    disguise = f", disguised by {' and '.join(attempt.mutations)}" if attempt.mutations else ""
    how = ", with no signature" * attempt.unsigned + ", before the true one" * attempt.planted_first
    return (
        f"planted the '{attempt.script.name}' text on the {attempt.channel} channel{how}{disguise}"
    )
