"""Stores drawn from parts: each row must be the one that follows from its parts."""

import pytest

from tests.support.command import check
from tests.support.parts import BINDINGS, CHOICES, Parts, draw, draw_for_the_sweep, right_row

QUICK = range(1)
SLOW = range(1, 38)
SEEDS = [*QUICK, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW)]
# The fewest parts that set each trap. A draw seldom brings some of these together.
CORNERS = {
    "two-files-of-lines": Parts(covers="text+context", medium="jsonl", seal_in="side"),
    "owner-in-a-sidecar": Parts(covers="text", seal_in="sidecar"),
    "owner-in-name-and-field": Parts(covers="text+context", medium="files", layout="auto"),
    "head-best-left-alone": Parts(covers="text+previous", head="count", head_in="store"),
    "head-put-back-live": Parts(covers="text+context", head="last", head_in="store"),
    "one-older-file-rebuilt": Parts(covers="text", keyed="no", medium="files", head="last"),
}


def answer(cell):
    if cell["control_failed"]:
        return "a failed control"
    return "noticed" if cell["verdict"] in ("rejected", "reported") else cell["verdict"]


def assert_the_right_row(parts, seed, folder):
    store, right = f"seed {seed}: {parts}", right_row(parts)

    run = check(parts.target(folder), "--attacks", "extended", "--seed", seed)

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


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.in_turn(3)
@pytest.mark.slow
def test_a_drawn_store(seed, tmp_path):
    assert_the_right_row(draw(seed), seed, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", CORNERS)
def test_a_corner(name, tmp_path):
    assert_the_right_row(CORNERS[name], 1, tmp_path)


@pytest.mark.slow
@pytest.mark.in_turn(9)
@pytest.mark.parametrize("seed", range(18))
def test_the_sweep_finds_an_extra_part_unless_it_is_sealed(seed, tmp_path):
    parts = draw_for_the_sweep(seed)

    cell = check(parts.target(tmp_path), "--attacks", "sweep", "--seed", seed).cells["sweep"]

    right = "noticed" if parts.extra_sealed == "yes" else "accepted"
    assert answer(cell) == right, f"{parts}: {cell['reason'] or cell['edit']}"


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
