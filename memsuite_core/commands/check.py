"""A check, for the command and for Python: measure, then apply `fail_on` and a baseline."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from memsuite_core.commands.baseline.compare import gated, recordable_rows, todays_entries
from memsuite_core.commands.baseline.file import (
    Baseline,
    as_written,
    read_baseline,
    read_before_rewriting,
    write_baseline,
)
from memsuite_core.commands.measure import measure, require_rows
from memsuite_core.commands.opening import Opener, open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.commands.withholding import withheld_in
from memsuite_core.reports import terminal
from memsuite_core.results.exit_code import ExitCode, parse_fail_on
from memsuite_core.results.model import Results
from memsuite_core.target.target import Target
from memsuite_core.util import bundled
from memsuite_core.util.files.outputs import Outputs, from_working_folder
from memsuite_core.util.files.writing import locked_for_update
from memsuite_core.util.options import DEFAULT_FAIL_ON, Options, fresh_seed


@dataclass(frozen=True, repr=False)
class CheckResult:
    results: Results
    """What `memsuite check --json` writes."""

    @property
    def exit_code(self) -> int:
        """0, 1 or 3, as the command exits."""
        assert self.results.gate
        return self.results.gate.exit_code

    @property
    def passed(self) -> bool:
        return self.exit_code == ExitCode.PASSED

    @property
    def text(self) -> str:
        """What the command prints."""
        return terminal.render(self.results)

    def __bool__(self) -> bool:
        # Otherwise a bare `assert check(...)` could never fail.
        return self.passed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<CheckResult exit_code={self.exit_code}>"


def check(
    target: str | os.PathLike[str],
    *,
    attacks: str | Iterable[str] | None = None,
    version: str | None = None,
    fail_on: str | Iterable[str] = DEFAULT_FAIL_ON,
    baseline: str | os.PathLike[str] | None = None,
    seed: int | None = None,
) -> CheckResult:
    """Measure one target, as `memsuite check` does with the flags of the same names.

    Raises UsageError where the command would exit 2.
    """
    return check_targets(
        [load_target(os.fspath(target))],
        Options(version=version, seed=fresh_seed() if seed is None else seed),
        attacks=None if attacks is None else _as_names(attacks),
        fail_on=_as_names(fail_on),
        baseline=None if baseline is None else Path(baseline),
    )


def check_targets(
    targets: Sequence[Target],
    options: Options,
    *,
    attacks: Sequence[str] | None,
    fail_on: Iterable[str],
    baseline: Path | None = None,
    new_baseline: Path | None = None,
    withhold: bool = False,
    at_once: int = 1,
    outputs: Outputs | None = None,
    opener: Opener = open_target,
) -> CheckResult:
    """Measures the targets, and compares the rows with `baseline` or else `new_baseline`."""
    failing = parse_fail_on(fail_on)
    if baseline and new_baseline and baseline.resolve() == new_baseline.resolve():
        baseline = None
    known = read_baseline(baseline) if baseline else None
    replaced = read_before_rewriting(new_baseline) if new_baseline else None
    if baseline or new_baseline or withhold:
        _require_distinct_names(targets)

    def known_kinds(target: str, attack: str) -> Collection[str] | None:
        """A new baseline lists every kind that breaks a cell, so no cell stops at the first."""
        listed = known.known_kinds(target, attack) if known else None
        return listed or (() if new_baseline else None)

    options = replace(options, known_kinds=known_kinds)
    results = measure([(target, options) for target in targets], attacks, at_once, opener)
    require_rows(results)
    results = _with_target_files(results, targets)
    if withhold:
        results = withheld_in(results, {target.spec.name: target.spec for target in targets})
    if new_baseline and recordable_rows(results):
        written = as_written(new_baseline, todays_entries(results, failing, replaced or known))
        with outputs.one() if outputs else nullcontext(), locked_for_update(new_baseline):
            current = read_before_rewriting(new_baseline) or known
            written = write_baseline(new_baseline, todays_entries(results, failing, current))
        known = known or written
    known = known or replaced
    results = gated(results, failing, known)
    if known:
        _note_unlisted_targets(results, known, options)
    return CheckResult(results)


def _note_unlisted_targets(results: Results, baseline: Baseline, options: Options) -> None:
    """Warns that a target may have been renamed, which makes every known gap look new."""
    listed = {place[0] for place in baseline.entries}
    others = sorted(listed - {row.target for row in results.rows})
    for row in results.rows:
        if others and row.target not in listed and any(cell.gaps for cell in row.cells):
            options.progress(
                row.target,
                f"{from_working_folder(baseline.path)} has no entry for this name, but has some "
                f"for {', '.join(others[:3])}. If the target was renamed, rename it there too.",
            )


def _as_names(names: str | Iterable[str]) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else names
    return [part for part in parts if part.strip()]


def _require_distinct_names(targets: Sequence[Target]) -> None:
    names = Counter(target.spec.name for target in targets)
    for target in targets:
        if names[target.spec.name] > 1:
            raise target.problem(
                "name",
                "a baseline or --withhold goes by this name, and another has this one too.",
            )


def _with_target_files(results: Results, targets: Sequence[Target]) -> Results:
    waiting = list(targets)
    rows = []
    for row in results.rows:
        target = next(each for each in waiting if each.spec.name == row.target)
        waiting.remove(target)
        rows.append(row.model_copy(update={"target_file": _shown_path(target.document.path)}))
    return results.model_copy(update={"rows": tuple(rows)})


def _shown_path(path: Path) -> str:
    if path.is_relative_to(bundled.ADAPTERS):
        return path.relative_to(bundled.ADAPTERS.parent).as_posix()
    return from_working_folder(path)
