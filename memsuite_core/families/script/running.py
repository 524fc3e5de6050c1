"""Runs a family of script attacks on one store: the controls once, then each attack's cases."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from memsuite_core.families.keep import folder_name, keep_store_after, keep_trial
from memsuite_core.families.lanes import Cells, Lanes
from memsuite_core.families.runner import Runner
from memsuite_core.families.script.attack import Case, ScriptAttack
from memsuite_core.families.script.controls import Opening, erase_fails, find_capabilities
from memsuite_core.families.script.judge import Judge
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.scripter import Scripter
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store


class ScriptRunner(Runner[ScriptAttack]):
    _opening: Opening

    def obstacle(self, attacks: Sequence[ScriptAttack]) -> Reason | None:
        self.store.separate_readers()
        found = find_capabilities(self.store, ScriptPlayer(self.store), self._random("controls"))
        if not found:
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
        if reason or not attack.erases:
            return reason
        if "plain_erase" not in self.outcomes:
            player, rng = ScriptPlayer(self.store), self._random("erase")
            self.outcomes["plain_erase"] = erase_fails(capabilities, player, rng)
        return self.outcomes["plain_erase"]

    def _trials(self, store: Store, attack: ScriptAttack) -> list[Trial]:
        def folder(variant: str | None) -> Path | None:
            return self.keep and self.keep / attack.name / folder_name(variant or "")

        def keep_store(case: Case) -> None:
            if kept := folder(case.name):
                keep_store_after(kept, store)

        store.separate_readers()
        cases = list(attack.cases(Scripter(self._opening.capabilities, self._random(attack.name))))
        known = self.options.known_kinds(store.target.spec.name, attack.name)
        trials = Judge(attack, cases, ScriptPlayer(store), keep_store).trials(known)
        for trial in trials:
            if (kept := folder(trial.variant)) and kept.exists():
                keep_trial(kept, trial)
        return trials

    def _random(self, purpose: str) -> Random:
        return Random(f"{self.options.seed}/{purpose}")
