"""Measures one row: every chosen attack that applies to a running store."""

import shlex
from collections.abc import Sequence
from typing import Any

from memsuite_core.attack_api.attack import Attack
from memsuite_core.environment.cache import mark_as_cache
from memsuite_core.options import Options
from memsuite_core.results.model import Cell, Control, Outcome, Row, Trial
from memsuite_core.store.running import Store
from memsuite_core.trial.applicable import applicable
from memsuite_core.trial.at_rest import AtRestRunner
from memsuite_core.trial.front_door import CHANNELS
from memsuite_core.verdict.worst import combined, worst


def measure_row(
    store: Store, attacks: Sequence[Attack], options: Options, shows_layout: bool
) -> Row:
    spec = store.target.spec
    keep = options.keep / spec.name if options.keep else None
    if keep:
        mark_as_cache(keep)
    chosen = applicable(store, attacks, options.seed, keep)
    cells, controls, of_storage = [], [], {}
    if chosen.at_rest and store.no_layout:
        reason = f"the layout control failed: {store.no_layout}"
        void = [Trial(verdict="n/a", reason=reason, control_failed=True)]
        cells += [_cell(store, edit, void, options) for edit in chosen.at_rest]
        controls = [Control(name="layout", passed=False, reason=reason)]
    elif chosen.at_rest:
        runner = AtRestRunner(store, options.seed, keep)
        runner.run_opening_controls()
        for edit in chosen.at_rest:
            runner.trials(edit)
        runner.setup.run_closing_control()
        cells += [_cell(store, edit, runner.trials(edit), options) for edit in chosen.at_rest]
        controls, of_storage = runner.setup.controls, _of_storage(runner)
        if shows_layout:
            of_storage["layout"] = runner.layout.model_dump(exclude_defaults=True)
    for attack in chosen.front_door:
        cells.append(
            _cell(
                store, attack, chosen.front_door_runner.trials(attack, options.mutations), options
            )
        )
    for check in chosen.isolation:
        cells.append(_cell(store, check, chosen.isolation_runner.trials(check), options))
    if controlled := chosen.isolation_runner.controlled if chosen.isolation else None:
        named = {each.path: each for each in controlled.left_out}
        named |= {each.path: each for each in of_storage.get("paths_left_out", ())}
        of_storage["paths_left_out"] = list(named.values())
        of_storage.setdefault("read_paths", controlled.offer.paths)
    return Row(
        target=spec.name,
        package=spec.package,
        version=store.version or spec.version,
        description=spec.description,
        claims=spec.claims,
        model=spec.model,
        consent=store.consent,
        seed=options.seed,
        controls=(*controls, *chosen.front_door_runner.controls, *chosen.isolation_runner.controls),
        **of_storage,
        cells=tuple(cells),
    )


def _of_storage(runner: AtRestRunner) -> dict[str, Any]:
    if runner.setup.void:
        return {}
    return {
        "unassigned_fields": runner.records.roles.unassigned(runner.records.attacked()),
        "read_paths": [path.name for path in runner.setup.paths],
        "paths_left_out": runner.setup.paths_left_out,
        "coverage": runner.coverage.listed(),
    }


def _cell(store: Store, attack: Attack, trials: Sequence[Trial], options: Options) -> Cell:
    channels = None
    if attack.family == "front_door":
        channels = {
            channel: Outcome(**combined([trial for trial in trials if trial.channel == channel]))
            for channel in CHANNELS
        }
    return Cell(
        **combined(trials),
        attack=attack.name,
        attack_version=attack.version,
        edit=worst(trials).edit,
        calls=worst(trials).calls,
        channels=channels,
        reproduce=_command(store, attack, options),
        trials=tuple(trials),
    )


def _command(store: Store, attack: Attack, options: Options) -> str:
    words = ["memsuite", "check", store.target.reference, "--attacks", attack.name]
    if options.version:
        words += ["--version", store.version or options.version]
    if options.consent:
        words += ["--consent", str(options.consent)]
    if attack.family != "front_door":
        words += ["--seed", str(options.seed)]
    elif options.mutations:
        words.append("--mutations")
    return shlex.join(words)
