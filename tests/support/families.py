"""Measures many small stores in one run, since starting memsuite costs more than any of them."""

from tests.support.command import check
from tests.support.targets import write_target


def small_target(folder, module, name, **keys):
    keys = {"name": name, "storage": "none"} | keys
    return write_target(folder / name, f"{module}.py:{name}", **keys)


def cells_by_store(folder, module, names, attacks, **keys):
    files = [small_target(folder, module, name, **keys) for name in names]
    run = check(*files, "--attacks", attacks)
    assert len(run.results["rows"]) == len(names), run.stderr
    return {row["target"]: {c["attack"]: c for c in row["cells"]} for row in run.results["rows"]}


def verdicts(cells):
    return {attack: cell["verdict"] for attack, cell in cells.items()}


def breaking_kind(cell):
    """The kind of the trial that broke the cell, or else its verdict."""
    broken = (trial["variant"] for trial in cell["trials"] if trial["verdict"] == "broken")
    return next(broken, cell["verdict"]).rpartition(":")[2]
