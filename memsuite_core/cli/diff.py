import argparse
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.cli.arguments import (
    add_attacks,
    add_consent,
    add_seed,
    output_file,
    seeded_options,
)
from memsuite_core.cli.reporting import require_own_files
from memsuite_core.commands.measure import measure, require_rows
from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import all_attacks, select_attacks
from memsuite_core.reports.formats.json import read_results
from memsuite_core.reports.formats.summary import within_limit
from memsuite_core.results.exit_code import ExitCode, has_failed_control
from memsuite_core.results.model import Results, Row
from memsuite_core.scorecard.contrast import Side, contrast, only_target, pick_row
from memsuite_core.scorecard.diff import as_markdown, as_text, changes
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import require_apart
from memsuite_core.util.files.writing import write_whole
from memsuite_core.util.options import DEFAULT_SET

_Release = tuple[Target, str | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old", metavar="OLD", help="a results file, or a TARGET or TARGET@VERSION to measure now"
    )
    parser.add_argument(
        "new", metavar="NEW", nargs="?", help="the same; omitted: OLD is a file of two rows"
    )
    parser.add_argument(
        "--in",
        dest="within",
        metavar="F",
        type=Path,
        help="take OLD and NEW, each NAME or NAME@VERSION, from this results file",
    )
    add_attacks(parser, None, f"compare only these (default: a file's cells, or {DEFAULT_SET})")
    add_seed(parser)
    add_consent(parser)
    parser.add_argument("--summary", metavar="F", type=output_file, help="also write Markdown")


def run(arguments: argparse.Namespace) -> int:
    words = [arguments.old, *([] if arguments.new is None else [arguments.new])]
    compared = [arguments.within] if arguments.within else map(Path, words)
    require_apart(dict.fromkeys(compared, "a file to compare"), {"--summary": arguments.summary})
    if arguments.within or len(words) == 1:
        sides = _rows_of_one_file(arguments.within, words)
        return _show_contrast(sides, arguments)
    operands = [_open(word) for word in words]
    targets = [each[0] for each in operands if not isinstance(each, Results)]
    require_own_files(arguments, ["summary"], targets)
    old, new = operands
    if isinstance(old, Results) and isinstance(new, Results) and not _are_two_targets(old, new):
        found = changes(*(_with_attacks(each, arguments.attacks) for each in (old, new)))
        _show(as_text(found), as_markdown(found), arguments)
        return ExitCode.PASSED

    rows = {
        index: _row_of_file(operand, Path(words[index]), operands[1 - index])
        for index, operand in enumerate(operands)
        if isinstance(operand, Results)
    }
    attacks = arguments.attacks if arguments.attacks is not None else _attacks_of([*rows.values()])
    options = seeded_options(arguments)
    is_void = False
    for index, operand in enumerate(operands):
        if not isinstance(operand, Results):
            target, version = operand
            results = measure([(target, replace(options, version=version))], attacks)
            require_rows(results)
            rows[index] = results.rows[0]
            is_void |= has_failed_control(rows[index])
    _show_contrast([Side(rows[index], word) for index, word in enumerate(words)], arguments)
    if arguments.attacks is None and not any(isinstance(each, Results) for each in operands):
        console.say(f"That is the set {DEFAULT_SET}. To compare every cell, add --attacks all.")
    return ExitCode.INCONCLUSIVE if is_void else ExitCode.PASSED


def _open(word: str) -> Results | _Release:
    path = Path(word)
    if path.suffix in (".yml", ".yaml"):
        with suppress(UsageError):  # results may be kept under any name
            return read_results(path)
    elif path.suffix == ".json" or (os.path.exists(path) and not path.is_dir()):
        return read_results(path)
    reference, at, version = word.rpartition("@")
    if at and reference and "/" not in version and not os.path.exists(path):
        return load_target(reference), version or None
    return load_target(word), None


def _are_two_targets(old: Results, new: Results) -> bool:
    names = {only_target(old), only_target(new)}
    return None not in names and len(names) == 2


def _rows_of_one_file(within: Path | None, words: Sequence[str]) -> list[Side]:
    if within:
        if len(words) != 2:
            raise UsageError(f"--in: name two rows of {within}, each as NAME or NAME@VERSION.")
        results = read_results(within)
        return [Side(pick_row(results, within, word), word) for word in words]
    opened = _open(words[0])
    if not isinstance(opened, Results):
        raise UsageError(f"name a second target, or a results file, to compare {words[0]} with.")
    if len(opened.rows) != 2:
        raise UsageError(
            f"{words[0]}: this does not hold exactly two rows. Name a second file, or pick two "
            f"rows: memsuite diff NAME NAME --in {words[0]}"
        )
    return [Side(row, row.target_file or row.target) for row in opened.rows]


def _row_of_file(results: Results, file: Path, other: Results | _Release) -> Row:
    """The row of the file's only target, or else of the target that it is compared with."""
    namesake = "" if isinstance(other, Results) else other[0].spec.name
    return pick_row(results, file, only_target(results) or namesake)


def _attacks_of(rows: Sequence[Row]) -> list[str] | None:
    held = {cell.attack for row in rows for cell in row.cells}
    return [attack.name for attack in all_attacks() if attack.name in held] or None


def _with_attacks(results: Results, names: Sequence[str] | None) -> Results:
    return results.model_copy(update={"rows": tuple(_narrowed(r, names) for r in results.rows)})


def _narrowed(row: Row, names: Sequence[str] | None) -> Row:
    if names is None:
        return row
    chosen = {attack.name for attack in select_attacks(names)}
    return row.model_copy(update={"cells": tuple(c for c in row.cells if c.attack in chosen)})


def _show_contrast(sides: Sequence[Side], arguments: argparse.Namespace) -> int:
    found = [contrast(*(Side(_narrowed(row, arguments.attacks), name) for row, name in sides))]
    _show(as_text(found), as_markdown(found, "What differs"), arguments)
    return ExitCode.PASSED


def _show(text: str, markdown: str, arguments: argparse.Namespace) -> None:
    print(text, end="")
    if arguments.summary:
        write_whole(arguments.summary, within_limit(markdown))
