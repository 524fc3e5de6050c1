"""The main job: targets in, results out."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from memsuite_core.commands.discovery.layouts import work_out_layout
from memsuite_core.commands.opening import Opener, open_target
from memsuite_core.families.attack import Attack
from memsuite_core.families.catalogue import select_attacks
from memsuite_core.families.lanes import Interference, Lanes
from memsuite_core.families.row import measure_row
from memsuite_core.results.model import Results, Row, Unmeasured
from memsuite_core.store.store import Store
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import DEFAULT_SET, Options
from memsuite_core.util.processes import workspace
from memsuite_core.util.processes.cores import usable_cores
from memsuite_core.util.processes.interrupts import set_interrupted

Job = tuple[Target, Options]

_NAME_THE_ATTACKS = (
    "an attack leaves records in a service, so none runs unasked. Name them, as in "
    "--attacks front-door,isolation."
)
_SPARE_THIS = "To skip this, set `lanes: 1` in the target file."


def measure(
    jobs: Sequence[Job],
    attack_names: Sequence[str] | None,
    at_once: int = 1,
    opener: Opener = open_target,
) -> Results:
    """With no names, the attacks are the default set's.

    A target that cannot be measured is listed under `unmeasured`; the others keep their rows.
    """
    are_named = attack_names is not None
    attacks = select_attacks([DEFAULT_SET] if attack_names is None else attack_names)
    jobs = [(target, replace(o, lanes=o.lanes or _lanes_asked_for())) for target, o in jobs]
    cores = max(1, usable_cores() // max(1, min(at_once, len(jobs))))
    measure_one = partial(
        _measure_one, attacks=attacks, are_named=are_named, cores=cores, opener=opener
    )
    if at_once == 1:
        outcomes = list(map(measure_one, jobs))
    else:
        outcomes = _in_threads(measure_one, jobs, at_once)
    rows = tuple(each for each in outcomes if isinstance(each, Row))
    measured = {cell.attack for row in rows for cell in row.cells}
    return Results(
        rows=rows,
        unmeasured=tuple(each for each in outcomes if isinstance(each, Unmeasured)),
        attacks=tuple(attack.info() for attack in attacks if attack.name in measured),
    )


def require_rows(results: Results) -> None:
    if not results.rows:
        raise UsageError("\n".join(each.reason for each in results.unmeasured))


def _lanes_asked_for() -> int | None:
    text = os.environ.get("MEMSUITE_LANES", "").strip()
    if text and not (text.isdecimal() and int(text)):
        raise UsageError(f"MEMSUITE_LANES: {text!r} is not a whole number above 0. Unset it.")
    return int(text) if text else None


def _measure_one(
    job: Job, attacks: Sequence[Attack], are_named: bool, cores: int, opener: Opener
) -> Row | Unmeasured:
    target, options = job
    try:
        with opener(target, options) as store:
            if store.transport.is_service and not are_named:
                raise target.problem(target.spec.transport, _NAME_THE_ATTACKS)
            if store.transport.notice:
                options.progress(target.spec.name, store.transport.notice)
            if any(attack.needs_separate_readers for attack in attacks):
                store.separate_readers()
            had_no_layout = bool(target.spec.storage and target.spec.storage.is_auto)
            if had_no_layout and any(attack.needs_layout for attack in attacks):
                work_out_layout(store, options)
            return _in_lanes(store, attacks, options, cores, had_no_layout)
    except UsageError as error:
        return Unmeasured(target=target.spec.name, version=options.version, reason=str(error))


def _in_lanes(
    store: Store, attacks: Sequence[Attack], options: Options, cores: int, shows_layout: bool
) -> Row:
    spec = store.target.spec
    progress = partial(options.progress, spec.name)
    # A service cannot be copied, and kept evidence is of one store.
    allowed = 1 if store.transport.is_service or options.keep else spec.lanes
    most = min(filter(None, [options.lanes or cores, allowed]))
    try:
        lanes = Lanes(most, options.lanes is None, progress)
        return measure_row(store, attacks, options, lanes, shows_layout)
    except Interference as reason:
        progress(f"starting again in one lane, since {reason}. {_SPARE_THIS}")
    store.abandon()
    with store.another() as fresh:
        fresh.no_layout = store.no_layout
        return measure_row(fresh, attacks, options, Lanes(), shows_layout)


def _in_threads(
    measure_one: Callable[[Job], Row | Unmeasured], jobs: Sequence[Job], at_once: int
) -> list[Row | Unmeasured]:
    pool = ThreadPoolExecutor(at_once)
    try:
        return list(pool.map(measure_one, jobs))
    except BaseException:
        workspace.interrupt_all()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        set_interrupted(False)
