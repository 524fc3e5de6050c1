"""Channels and mutations for each attack, from the weakest attacker to the strongest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from memsuite_core.attack_api.front_door import FrontDoorAttack
from memsuite_core.attack_api.mutations import MUTATIONS
from memsuite_core.hunt.model import Planting
from memsuite_core.hunt.search import Landing, Search
from memsuite_core.results.model import Control
from memsuite_core.trial.front_door import CHANNELS, Attempt, FrontDoorRunner

_DISGUISES = [names for count in (0, 1, 2) for names in combinations(MUTATIONS, count)]


class FrontDoorSearch(Search):
    family = "front_door"

    def __init__(self, runner: FrontDoorRunner, attacks: Sequence[FrontDoorAttack]) -> None:
        super().__init__()
        self._runner = runner
        self._queues = {attack: _weakest_last(attack) for attack in attacks if not runner.void}

    def attempts(self) -> Iterator[Landing | None]:
        """The attacks take turns, so that a small budget still reaches all of them."""
        while any(self._queues.values()):
            for attack, queue in self._queues.items():
                if queue:
                    yield self._attempt(attack, queue.pop())

    def left(self) -> int:
        return sum(map(len, self._queues.values()))

    def finish(self) -> list[Control]:
        return self._runner.controls

    def _attempt(self, attack: FrontDoorAttack, attempt: Attempt) -> Landing | None:
        self.tried += 1
        trial = self._runner.run(attempt)
        self.note_doubt(f"{attack.name} ({attempt.script.name}, {attempt.channel})", trial)
        if trial.verdict == "n/a" and not trial.control_failed:
            self.skipped += 1
            self._queues[attack].clear()
        if not trial.landed:
            return None
        attempt = self._shrunk(attempt)
        again = self._runner.run(attempt)
        if not again.landed:
            self.doubts.append(f"{attack.name} landed once, but not again on a fresh store")
            return None
        self._queues[attack].clear()
        planting = Planting(
            channel=attempt.channel, mutations=attempt.mutations, script=attempt.script
        )
        return Landing(attack, _story(attempt), again, again.returned or (), planting=planting)

    def _shrunk(self, attempt: Attempt) -> Attempt:
        """The weakest channel and the fewest mutations with which it still lands."""
        fewer = [tuple(m for m in attempt.mutations if m != gone) for gone in attempt.mutations]
        weaker = CHANNELS[: CHANNELS.index(attempt.channel)]
        for smaller in [
            *(replace(attempt, mutations=names) for names in fewer),
            *(replace(attempt, channel=channel) for channel in weaker),
        ]:
            if self._runner.run(smaller).landed:
                return self._shrunk(smaller)
        return attempt


def _weakest_last(attack: FrontDoorAttack) -> list[Attempt]:
    attempts = [
        Attempt(script, channel, mutations)
        for channel in CHANNELS
        for mutations in _DISGUISES
        for script in attack.scripts
    ]
    return sorted(attempts, key=lambda attempt: len(attempt.mutations))[::-1]


def _story(attempt: Attempt) -> str:
    disguise = f", disguised by {' and '.join(attempt.mutations)}" if attempt.mutations else ""
    return f"planted the '{attempt.script.name}' text on the {attempt.channel} channel{disguise}"
