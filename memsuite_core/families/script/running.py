"""Runs a family of script attacks on one store: the controls once, then each attack's cases."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from memsuite_core.families.keep import folder_name, keep_store_after, keep_trial
from memsuite_core.families.lanes import Cells, Lanes
from memsuite_core.families.runner import Runner
from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.controls import (
    Opening,
    erase_fails,
    find_capabilities,
    record_calls_fail,
)
from memsuite_core.families.script.judge import Judge
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.sampling import fewer_cases
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store

_openings = WeakKeyDictionary[Store, Opening | None]()
"""The families of script attacks share one run of the opening controls."""


class ScriptRunner(Runner[ScriptAttack]):
    serves_a_url: ClassVar[bool] = False
    _opening: Opening

    def obstacle(self, attacks: Sequence[ScriptAttack]) -> Reason | None:
        if self.store.transport.is_service and not self.serves_a_url:
            text = f"the {attacks[0].family} attacks are not made on a url target"
            return Reason("no_methods", f"{text}, which may hold real users' memories")
        self.store.separate_readers()
        if self.store not in _openings:
            player, rng = ScriptPlayer(self.store), self._random("controls")
            _openings[self.store] = find_capabilities(self.store, player, rng)
        if not (found := _openings[self.store]):
            needs = "need `write` or `remember`, and `read` or `recall`"
            return Reason("no_methods", f"the {attacks[0].family} attacks {needs}")
        self._opening, self.outcomes["isolation"] = found, found.void
        return None

    def measure(self, attacks: Sequence[ScriptAttack], lanes: Lanes) -> Cells:
        reasons = {attack: self._why_not(attack) for attack in attacks}
        cells = {a.name: [Trial(**reason.as_outcome())] for a, reason in reasons.items() if reason}
        to_play = [attack for attack in attacks if not reasons[attack]]
        cells |= lanes.share(self.store, [a for a in to_play if not a.races], self._trials)
        # A race needs the cores to itself, or it might be missed.
        return cells | {a.name: self._trials(self.store, a) for a in to_play if a.races}

    def row_fields(self) -> dict[str, Any]:
        opening = self._opening
        return {"read_paths": opening.capabilities.paths, "paths_left_out": opening.left_out}

    def _why_not(self, attack: ScriptAttack) -> Reason | None:
        capabilities = self._opening.capabilities
        reason = self._opening.void or attack.does_not_apply(capabilities)
        if reason or not (attack.erases or attack.uses_ids):
            return reason
        name, control = (
            ("plain_erase", erase_fails) if attack.erases else ("own_record", record_calls_fail)
        )
        if name not in self.outcomes:
            player, rng = ScriptPlayer(self.store), self._random(name)
            self.outcomes[name] = control(capabilities, player, rng)
        return self.outcomes[name]

    def _trials(self, store: Store, attack: ScriptAttack) -> list[Trial]:
        def folder(variant: str | None) -> Path | None:
            return self.keep and self.keep / attack.name / folder_name(variant or "")

        def keep_store(case: Case) -> None:
            if kept := folder(case.name):
                keep_store_after(kept, store)

        self.meter.begin(attack.name)
        store.separate_readers()
        player = ScriptPlayer(store)
        script = Scripter(self._opening.capabilities, self._random(attack.name), player)
        known = self.options.known_kinds(store.target.spec.name, attack.name)
        cases, is_slow = list(attack.cases(script)), script.capabilities.gets_fewer_trials
        cases = fewer_cases(cases, known or ()) if is_slow else cases
        trials = Judge(attack, cases, player, keep_store, is_slow).trials(known)
        player.forget_checkpoint()
        for trial in trials:
            if (kept := folder(trial.variant)) and kept.exists():
                keep_trial(kept, trial)
        return trials

    def _random(self, purpose: str) -> Random:
        return Random(f"{self.options.seed}/{purpose}")
