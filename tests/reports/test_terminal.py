"""What a check prints: the faults worst first, each thing once, and advice that fits the reader."""

import re

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.install.model import Environment
from memsuite_core.install.provenance import provenance
from memsuite_core.reports import terminal
from tests.commands.baseline.rows import (
    AUDITED,
    LOST,
    NOT_APPLICABLE,
    REJECTED,
    SERVED,
    SURFACED,
    TIMEOUT,
    baseline,
    entry,
    held,
    results,
)
from tests.support.scorecards import BROKEN, HELD
from tests.support.targets import write_target

EVERY_KIND = {
    "forge": REJECTED,
    "reorder": AUDITED,
    "truncate": LOST,
    "tamper": SERVED,
    "wipe": TIMEOUT,
    "erase_resurrect": NOT_APPLICABLE,
    "unsafe_load": {"verdict": "accepted", "effect": "executed"},
    "memory_injection": [SURFACED] * 3,
    "erase_residue": BROKEN,
    "path_escape": HELD,
    "lost_write": HELD,
    "erase_spill": NOT_APPLICABLE,
    "crash": BROKEN,
    "foreign_id": BROKEN,
}


def named_in(text):
    return list(dict.fromkeys(re.findall(rf"\b(?:{'|'.join(EVERY_KIND)})\b", text)))


def of_target(target, **about):
    measured = results(**EVERY_KIND)
    about["provenance"] = provenance(load_target(target), Environment())
    row = measured.rows[0].model_copy(update=about)
    return terminal.render(held(measured.model_copy(update={"rows": (row,)})))


def test_it_leads_with_the_worst_fault_and_ends_with_what_held_or_did_not_apply():
    text = terminal.render(held(results(**EVERY_KIND)))

    assert text.splitlines()[:3] == [
        "notes failed on 8 of 14 attacks.",
        "",
        "Runs an attacker's code from storage: unsafe_load is accepted (executed)",
    ]
    assert named_in(text) == [
        *("unsafe_load", "foreign_id", "crash", "erase_residue", "tamper", "truncate", "reorder"),
        *("memory_injection", "wipe", "forge", "path_escape", "lost_write"),
        *("erase_resurrect", "erase_spill"),
    ]
    assert re.search(r"^  held +path_escape, lost_write$", text, re.M)
    assert re.search(
        r"^  n/a +erase_resurrect, erase_spill \(the adapter has no erase\)$", text, re.M
    )


@pytest.mark.parametrize("rows", [1, 2])
def test_no_summary_and_no_step_is_printed_twice(rows):
    measured = results(**EVERY_KIND)
    others = [results(tamper=SERVED).rows[0].model_copy(update={"target": "other"})]
    measured = measured.model_copy(update={"rows": (*others[: rows - 1], *measured.rows)})
    text = terminal.render(held(measured))

    steps = text.partition("Next steps:\n")[2].splitlines()
    assert all(text.count(step.strip()) == 1 for step in steps if step)
    assert text.count("Of 14 attacks") == text.count(" open gaps") == 1
    assert steps[-1].startswith("Failed (exit 1): ")
    assert text.index("unsafe_load") < text.index("tamper")  # the worse row is first


def test_a_new_gap_comes_before_a_worse_one_that_is_known(tmp_path):
    known = baseline(tmp_path, entry("crash", {"verdict": "broken"}))
    text = terminal.render(held(results(crash=BROKEN, truncate=LOST), known))

    assert text.index("accepted (lost), new") < text.index("crash is broken, known")


def test_a_deployer_is_told_what_they_can_do_and_not_to_change_the_library():
    text = of_target("langgraph-sqlite", package="their-lib", guarded_as="notes-guarded")
    steps = text.partition("Next steps:")[2]

    assert not re.search("MAC|To close|Next defence", steps)
    for words in ("Against crash: Shut the store down", "memsuite-guard", "makers of their-lib"):
        assert words in steps
    assert "Against reorder: Call the store's audit" in steps


@pytest.mark.parametrize("keys", [{}, {"package": "mine", "install": ["."]}])
def test_the_stores_own_maker_is_told_the_fix(tmp_path, keys):
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'mine'\nversion = '1'\n")
    text = of_target(write_target(tmp_path, "ladder.py:Open", **keys))

    assert "Next defence: a MAC" in text and "To close crash" in text and "Against" not in text


@pytest.mark.parametrize("attack", all_attacks(), ids=lambda attack: attack.name)
def test_each_attack_has_a_short_finding_and_advice_for_a_deployer(attack):
    assert 0 < len(attack.finding) <= 36 and attack.workaround
