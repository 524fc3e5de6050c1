"""Stores drawn from parts: each row must be the one that follows from its parts."""

import pytest

from tests.support.command import check
from tests.support.parts import BINDINGS, CHOICES, draw, right_row

QUICK = range(8)
SLOW = range(8, 38)
SEEDS = [*QUICK, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW)]


def answer(cell):
    if cell["control_failed"]:
        return "a failed control"
    return "noticed" if cell["verdict"] in ("rejected", "reported") else cell["verdict"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_row_follows_from_the_parts(seed, tmp_path):
    parts = draw(seed)
    store, right = f"seed {seed}: {parts}", right_row(parts)

    run = check(parts.target(tmp_path), "--attacks", "extended", "--seed", seed)

    assert run.results, f"{store}\n{run.stderr}"
    assert run.cells.keys() == right.keys(), store
    wrong = [
        f"{name} is {answer(cell)}, not {' or '.join(sorted(right[name]))}: "
        f"{cell['reason'] or cell['edit']}"
        for name, cell in run.cells.items()
        if answer(cell) not in right[name]
    ]
    assert not wrong, "\n".join([store, *wrong])
    assert all(control["passed"] for control in run.row["controls"]), store


def test_every_value_of_every_part_occurs():
    stores = [draw(seed) for seed in [*QUICK, *SLOW]]

    for name, values in CHOICES.items():
        drawn = {getattr(parts, name) for parts in stores if name not in parts.idle()}
        assert drawn == set(values), name
    for name in ("text", *BINDINGS):
        assert {parts.binds(name) for parts in stores} == {True, False}, name


def test_every_edit_must_pass_some_store_and_fail_another():
    rows = [right_row(draw(seed)) for seed in [*QUICK, *SLOW]]

    for name in rows[0].keys() - {"unsafe_load"}:
        assert {frozenset(["accepted"]), frozenset(["noticed"])} <= {row[name] for row in rows}, (
            name
        )
