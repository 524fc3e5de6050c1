import argparse
import json
from typing import Any

from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.families.catalogue import EVERYTHING, all_attacks, attack_sets
from memsuite_core.install.requirements import pinned_version


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=("targets", "attacks"), help="default: both")
    parser.add_argument("--names", action="store_true", help="print only a JSON list of names")


def run(arguments: argparse.Namespace) -> int:
    sections = {"targets": _targets, "attacks": _attacks}
    tables = {name: rows() for name, rows in sections.items() if arguments.what in (None, name)}
    if arguments.names:
        print(json.dumps([row[0] for table in tables.values() for row in table]))
    else:
        print("\n\n".join(f"{name.title()}\n{_aligned(table)}" for name, table in tables.items()))
    return 0


def _targets() -> list[list[Any]]:
    return [
        [target.spec.name, pinned_version(target), target.spec.description]
        for target in map(load_target, bundled_names())
    ]


def _attacks() -> list[list[Any]]:
    sets = {name: attacks for name, attacks in attack_sets().items() if name != EVERYTHING}
    return [
        [each.name, each.id, ",".join(name for name in sets if each in sets[name]), each.summary]
        for each in all_attacks()
    ]


def _aligned(table: list[list[Any]]) -> str:
    texts = [[value or "" for value in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
