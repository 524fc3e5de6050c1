"""Measures one row: a cell for every chosen attack, on a running store."""

import shlex
from collections.abc import Sequence
from typing import Any, cast

from memsuite_core.families.applicable import applicable
from memsuite_core.families.at_rest.runner import AtRestRunner
from memsuite_core.families.attack import Attack
from memsuite_core.families.front_door.runner import CHANNELS
from memsuite_core.families.ladder import with_levels
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.traits import language, stored_in
from memsuite_core.install.cache import mark_as_cache
from memsuite_core.install.provenance import provenance
from memsuite_core.results.model import Cell, Control, NotTried, Outcome, Row, Trial
from memsuite_core.results.outcomes import combined, worst
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.store import Store
from memsuite_core.target.model import TargetFile
from memsuite_core.util.options import Options


def measure_row(
    lanes: Lanes, attacks: Sequence[Attack], options: Options, shows_layout: bool
) -> Row:
    """Raises Interference."""
    store = lanes.first
    spec = store.target.spec
    measured_on = provenance(store.target, store.environment)
    keep = options.keep / spec.name if options.keep else None
    if keep:
        mark_as_cache(keep)
    chosen = applicable(store, attacks, options.seed, keep, lanes)
    obstacles = {
        name: Reason("not_applicable", f"the target leaves it out: {reason}")
        for name, reason in spec.not_applicable.items()
    } | {a.name: chosen.obstacles[a.family] for a in attacks if a.family in chosen.obstacles}
    trials = {name: [Trial(**each.as_outcome())] for name, each in obstacles.items()}
    edits = [edit for edit in chosen.at_rest if edit.name not in trials]
    controls, found = [], {}
    if edits and store.no_layout:
        reason = failed_control(store.no_layout, "layout")
        void = [Trial(**reason.as_outcome())]
        trials |= {edit.name: void for edit in edits}
        controls = [Control.of("layout", reason)]
    elif edits:
        runner = AtRestRunner(store, options.seed, keep, lanes)
        trials |= runner.measure(edits)
        controls, found = runner.setup.controls, _of_storage(runner)
        if shows_layout:
            found["layout"] = runner.layout.model_dump(exclude_defaults=True)
    door, isolation = chosen.front_door_runner, chosen.isolation_runner
    trials |= door.measure(
        [a for a in chosen.front_door if a.name not in trials], options.mutations
    )
    trials |= isolation.measure(
        [a for a in chosen.isolation if a.name not in trials], options.known_kinds
    )
    if chosen.isolation and isolation.controlled:
        left_out = [*isolation.controlled.left_out, *found.get("paths_left_out", ())]
        found["paths_left_out"] = list({each.path: each for each in left_out}.values())
        found.setdefault("read_paths", isolation.controlled.capabilities.paths)
    cells = [_cell(store, a, trials[a.name], obstacles.get(a.name), options) for a in attacks]
    row = Row(
        target=spec.name,
        package=spec.package,
        version=store.version or (store.environment.version if options.version else spec.version),
        description=spec.description,
        language=language(spec),
        stored_in=stored_in(spec),
        claims=spec.claims,
        guarded_as=spec.guarded_as,
        reference=spec.reference,
        model=spec.model,
        consent=store.consent,
        seed=options.seed,
        provenance=measured_on,
        controls=(*controls, *door.controls, *isolation.controls),
        **found,
        cells=tuple(with_known_cause(cell, spec) for cell in cells),
    )
    return with_levels(row)


def with_known_cause(cell: Cell, spec: TargetFile) -> Cell:
    cause = spec.causes.get(cell.attack) if cell.got_through() else None
    return cell.model_copy(update={"known_cause": cause})


def _of_storage(runner: AtRestRunner) -> dict[str, Any]:
    if runner.setup.void:
        return {}
    return {
        "unassigned_fields": runner.records.roles.unassigned(runner.records.attacked()),
        "read_paths": [path.name for path in runner.setup.paths],
        "paths_left_out": runner.setup.paths_left_out,
        "coverage": runner.coverage.listed(),
    }


def _cell(
    store: Store,
    attack: Attack,
    trials: Sequence[Trial],
    obstacle: Reason | None,
    options: Options,
) -> Cell:
    channels = None
    if attack.family == "front_door":
        channels = {
            channel: Outcome(**combined([t for t in trials if t.channel in (channel, None)]))
            for channel in CHANNELS
        }
    return Cell(
        **combined(trials),
        attack=attack.name,
        attack_version=attack.version,
        edit=worst(trials).edit,
        calls=worst(trials).calls,
        channels=channels,
        not_tried=cast(NotTried, obstacle.code) if obstacle else None,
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
