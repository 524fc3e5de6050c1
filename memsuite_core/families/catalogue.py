"""Finds the attacks, and picks those that a user names."""

import importlib.util
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import get_args

from memsuite_core.families.attack import Attack
from memsuite_core.results.model import Family
from memsuite_core.util import bundled
from memsuite_core.util.errors import UsageError, suggest
from memsuite_core.util.options import DEFAULT_SET

EVERYTHING = "all"


@cache
def all_attacks() -> tuple[Attack, ...]:
    attacks = map(_load, bundled.ATTACKS.glob("*/[!_]*.py"))
    place = get_args(Family).index
    return tuple(sorted(attacks, key=lambda each: (place(each.family), each.position, each.name)))


def attack_sets() -> dict[str, list[Attack]]:
    names = dict.fromkeys(name for attack in all_attacks() for name in attack.sets)
    sets = {name: [attack for attack in all_attacks() if name in attack.sets] for name in names}
    # Nearly every store lets something in at the front door, so that would fail every build.
    recommended = [attack for attack in all_attacks() if attack.family != "front_door"]
    return sets | {DEFAULT_SET: recommended, EVERYTHING: list(all_attacks())}


def find_attack(name: str) -> Attack:
    for attack in all_attacks():
        if _folded(name) in (attack.name, _folded(attack.id or attack.name)):
            return attack
    known = [*(attack.name for attack in all_attacks()), *attack_sets()]
    raise UsageError(f"there is no attack '{name}'. {suggest(name, known)}")


def select_attacks(names: Iterable[str]) -> list[Attack]:
    """The attacks that these sets, names and ids stand for, in the order of a row."""
    sets = {_folded(name): attacks for name, attacks in attack_sets().items()}
    chosen = {attack for name in names for attack in sets.get(_folded(name)) or [find_attack(name)]}
    if not chosen:
        raise UsageError(f"no attack is named. Give a set: {', '.join(attack_sets())}.")
    return [attack for attack in all_attacks() if attack in chosen]


def _folded(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _load(file: Path) -> Attack:
    spec = importlib.util.spec_from_file_location(f"memsuite_attack_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    (attack_class,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Attack) and value.__module__ == spec.name
    )
    return attack_class(file.stem)
