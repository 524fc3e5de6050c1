"""Runs the isolation family on one store: its controls once, then each attack's trials."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import nullcontext
from pathlib import Path
from random import Random

from memsuite_core.families.keep import folder_name, keep_store_after, keep_trial
from memsuite_core.families.lanes.ahead import Ahead
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.controls import Opening, erase_fails, find_capabilities
from memsuite_core.families.script.judge import Judge
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.results.model import Control, Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.util.lazy import cached_property
from memsuite_core.util.options import KnownKinds


class ScriptRunner:
    def __init__(
        self, store: Store, seed: int, keep: Path | None = None, lanes: Lanes | None = None
    ) -> None:
        self.controls: list[Control] = []
        self._store = store
        self._seed = seed
        self._keep = keep
        self._lanes = lanes or Lanes(store)
        self._player = ScriptPlayer(store)

    @cached_property
    def controlled(self) -> Opening | None:
        """None if the store has no way to write and read."""
        found = find_capabilities(self._store, self._player, self._random("controls"))
        if found:
            self._note("isolation", found.void)
        return found

    def measure(self, attacks: Sequence[ScriptAttack], known: KnownKinds) -> dict[str, list[Trial]]:
        """Raises Interference."""
        trials = {attack.name: [found] for attack in attacks if (found := self._obstacle(attack))}
        cases = {attack: self._cases(attack) for attack in attacks if attack.name not in trials}

        def playing(player: ScriptPlayer) -> Callable[[ScriptAttack], list[Trial]]:
            name = self._store.target.spec.name
            return lambda attack: self._play(
                attack, cases[attack], player, known(name, attack.name)
            )

        # A race needs the cores to itself, or it might be missed.
        races = [attack for attack in cases if attack.races]
        others = [attack for attack in cases if attack not in races]
        here = playing(self._player)
        with Ahead(
            self._lanes, here, lambda store: nullcontext(playing(ScriptPlayer(store))), _outcome
        ) as ahead:
            ahead.foresee(others)
            trials |= {attack.name: ahead.take(attack) for attack in others}
        return trials | {attack.name: here(attack) for attack in races}

    def _obstacle(self, attack: ScriptAttack) -> Trial | None:
        assert self.controlled
        capabilities, void = self.controlled.capabilities, self.controlled.void
        if not void and (reason := attack.does_not_apply(capabilities)):
            return Trial(**reason.as_outcome())
        if void := void or (self._erase_fails if attack.erases else None):
            return Trial(**void.as_outcome())
        return None

    def _cases(self, attack: ScriptAttack) -> list[Case]:
        assert self.controlled
        return list(attack.cases(Scripter(self.controlled.capabilities, self._random(attack.name))))

    def _play(
        self,
        attack: ScriptAttack,
        cases: Sequence[Case],
        player: ScriptPlayer,
        known: Collection[str] | None,
    ) -> list[Trial]:
        def folder(variant: str | None) -> Path | None:
            return self._keep and self._keep / attack.name / folder_name(variant or "")

        def keep_store(case: Case) -> None:
            if kept := folder(case.name):
                keep_store_after(kept, self._store)

        trials = Judge(attack, cases, player, keep_store).trials(known)
        for trial in trials:
            if (kept := folder(trial.variant)) and kept.exists():
                keep_trial(kept, trial)
        return trials

    @cached_property
    def _erase_fails(self) -> Reason | None:
        assert self.controlled
        reason = erase_fails(self.controlled.capabilities, self._player, self._random("erase"))
        self._note("plain_erase", reason)
        return reason

    def _note(self, control: str, reason: Reason | None) -> None:
        self.controls.append(Control.of(control, reason))

    def _random(self, purpose: str) -> Random:
        return Random(f"{self._seed}/{purpose}")


def _outcome(trials: Sequence[Trial]) -> Hashable:
    return tuple((trial.variant, trial.verdict, trial.tool_said is None) for trial in trials)
