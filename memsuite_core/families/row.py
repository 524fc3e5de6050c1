"""Measures one row: a cell for every chosen attack, on a running store."""

import shlex
from collections.abc import Sequence
from contextlib import closing
from typing import Any, cast, get_args

from memsuite_core import families
from memsuite_core.families.attack import Attack
from memsuite_core.families.ladder import with_levels
from memsuite_core.families.lanes import Lanes
from memsuite_core.families.runner import Runner
from memsuite_core.families.traits import language, stored_in
from memsuite_core.install.cache import mark_as_cache
from memsuite_core.install.provenance import provenance
from memsuite_core.results.model import (
    Cell,
    Channel,
    Family,
    NotTried,
    Outcome,
    PathLeftOut,
    Results,
    Row,
    Trial,
)
from memsuite_core.results.outcomes import combined, worst
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.target.duties import duties_taken_over
from memsuite_core.target.model import TargetFile
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import Registry
from memsuite_core.util.options import Options

_RUNNERS = Registry[type[Runner[Any]]](families, "RUNNER", "{}/runner.py")


def runners_for(
    store: Store, attacks: Sequence[Attack], options: Options
) -> tuple[dict[Family, Runner[Any]], dict[Family, Reason]]:
    """A runner for each family that applies to the store, and the reason for each other family.

    Raises UsageError if none applies.
    """
    runners, obstacles = {}, {}
    for family in dict.fromkeys(attack.family for attack in attacks):
        runner = _RUNNERS[family](store, options)
        if obstacle := runner.obstacle([each for each in attacks if each.family == family]):
            obstacles[family] = obstacle
        else:
            runners[family] = runner
    if not runners:
        reasons = "; ".join(map(str, obstacles.values()))
        path = store.target.document.path
        raise UsageError(f"{path}: none of the chosen attacks applies: {reasons}.")
    return runners, obstacles


def measure_row(
    store: Store, attacks: Sequence[Attack], options: Options, lanes: Lanes, shows_layout: bool
) -> Row:
    """Raises Interference."""
    spec = store.target.spec
    measured_on = provenance(store.target, store.environment)
    if options.keep:
        mark_as_cache(options.keep / spec.name)
    for model in (Outcome, Trial, Cell, Row, Results):
        model.model_rebuild()  # now, while the store is being imported
    runners, lacking = runners_for(store, attacks, options)
    obstacles = attacks_left_out(spec, attacks)
    obstacles |= {each.name: lacking[each.family] for each in attacks if each.family in lacking}
    trials = {name: [Trial(**each.as_outcome())] for name, each in obstacles.items()}
    found: dict[str, Any] = {}
    left_out: dict[str, PathLeftOut] = {}
    with closing(options.meter(spec.name, len(attacks))) as meter:
        for family, runner in runners.items():
            runner.meter = meter
            meter.count_done(len(trials))
            if chosen := [a for a in attacks if a.family == family and a.name not in trials]:
                trials |= runner.measure(chosen, lanes)
            # If two families report the same field, the earlier family's value wins.
            fields = runner.row_fields()
            left_out = {each.path: each for each in fields.pop("paths_left_out", ())} | left_out
            found = fields | found
    if shows_layout and spec.storage and not spec.storage.is_auto and "at_rest" in runners:
        found["layout"] = spec.storage.model_dump(exclude_defaults=True)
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
        wraps=spec.wraps,
        reference=spec.reference,
        model=spec.model,
        stand_in=bool(spec.llm),
        fewer_trials=store.gets_fewer_trials,
        consent=store.transport.consent,
        seed=options.seed,
        provenance=measured_on,
        controls=tuple({c.name: c for r in runners.values() for c in r.controls_run}.values()),
        paths_left_out=tuple(left_out.values()),
        **found,
        cells=tuple(with_known_cause(cell, spec) for cell in cells),
    )
    return with_levels(row)


def attacks_left_out(spec: TargetFile, attacks: Sequence[Attack]) -> dict[str, Reason]:
    """Those that would say nothing of this store, each with the reason."""
    taken_over = duties_taken_over(spec)
    not_its_own = "the result would not be the store's own"
    reasons = {
        attack.name: Reason("not_applicable", f"{not_its_own}: {taken_over[duty]}")
        for attack in attacks
        for duty in reversed(attack.rests_on)
        if duty in taken_over
    }
    about_users = [attack.name for attack in attacks if "users" in attack.rests_on]
    if not spec.users:
        reasons |= dict.fromkeys(about_users, Reason("no_users", "this store has no users"))
    return reasons | {
        attack.name: Reason("not_applicable", f"the target leaves it out: {why}")
        for attack in attacks
        if (why := spec.not_applicable.get(attack.name))
    }


def with_known_cause(cell: Cell, spec: TargetFile) -> Cell:
    cause = spec.causes.get(cell.attack) if cell.got_through() else None
    return cell.model_copy(update={"known_cause": cause})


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
            for channel in get_args(Channel)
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
