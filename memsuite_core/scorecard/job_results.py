"""Validates the results of the nightly's jobs. Each ran a store's code, so none is trusted."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.install.requirements import LATEST, pinned_version
from memsuite_core.reports.formats.json import read_results
from memsuite_core.reports.releases import is_older
from memsuite_core.results.model import Results, Row, Unmeasured
from memsuite_core.scorecard.masks import masked
from memsuite_core.scorecard.scorecard import as_published
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError

JOB_FILE = "row-{target}/results.json"
JOB_FILE_BYTES = 2 * limits.MIB


def collect(folder: Path, targets: Sequence[Target]) -> Results:
    """A target whose file is missing or refused counts as not measured. The others are unharmed."""
    rows: list[Row] = []
    unmeasured: list[Unmeasured] = []
    for target in targets:
        name = target.spec.name
        try:
            results = _read(folder / JOB_FILE.format(target=name), target)
        except UsageError as error:
            reason = str(error).replace(f"{folder}/", "")[: limits.QUOTE_CHARACTERS]
            unmeasured.append(masked(Unmeasured(target=name, reason=reason)))
        else:
            rows += [as_published(row, target) for row in results.rows]
            unmeasured += results.unmeasured
    return Results(rows=tuple(rows), unmeasured=tuple(unmeasured))


def _read(path: Path, target: Target) -> Results:
    try:
        if path.is_symlink() or path.parent.is_symlink():
            raise UsageError(f"{path}: this is a link.")
        if not path.exists():
            raise FileNotFoundError
        if path.stat().st_size > JOB_FILE_BYTES:
            raise UsageError(f"{path}: it is larger than the limit of {JOB_FILE_BYTES:,} bytes.")
        results = read_results(path)
        for fault in _faults(results, target):
            raise UsageError(f"{path}: {fault}.")
    except FileNotFoundError:
        raise UsageError("its job handed in nothing") from None
    except UsageError as error:
        raise UsageError(f"its job's file was refused: {error}") from None
    return results


def _faults(results: Results, target: Target) -> Iterator[str]:
    spec = target.spec
    entries: list[Row | Unmeasured] = [*results.rows, *results.unmeasured]
    for entry in entries:
        if entry.target != spec.name:
            yield f"it speaks for {entry.target}"
    for row in results.rows:
        yield from _row_faults(row, target)

    # What each entry answers: None for the pin, a version from `history`, or the newest release.
    asked = {"pinned": None, "newest": LATEST}
    answered = [asked.get(row.release or "", row.version) for row in results.rows]
    answered += [each.version for each in results.unmeasured]
    if None not in answered:
        yield "it says nothing of the pinned release"
    if len(set(answered)) < len(answered):
        yield "it has two entries for one release"
    if not set(answered) <= {None, LATEST, *spec.history}:
        yield "it has an entry for a release that the target file does not name"


def _row_faults(row: Row, target: Target) -> Iterator[str]:
    spec, pin = target.spec, pinned_version(target)
    if row.version is not None and not re.fullmatch(VERSION_PATTERN, row.version):
        yield "a row's version is malformed"
    fits = {
        "pinned": pin is None or row.version == pin,
        "history": row.version in spec.history and row.version != pin,
        "newest": is_older(pin, row.version)
        and not (spec.newest and is_older(spec.newest, row.version)),
    }
    if not fits.get(row.release or ""):
        yield f"{row.version} cannot be the {row.release or 'unnamed'} release of {spec.name}"
    known = {(attack.name, attack.version) for attack in all_attacks()}
    attacks = [(cell.attack, cell.attack_version) for cell in row.cells]
    if not attacks or len(set(attacks)) < len(attacks) or not set(attacks) <= known:
        yield "a row's cells are not those of this suite's attacks"
