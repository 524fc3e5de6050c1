"""Each finding in a pinned row is public, and its target says where."""

import pytest

from memsuite_core.commands.targets import load_target
from tests.roster.test_adapters import THIRD_PARTY
from tests.roster.test_stated_general import row


def findings(release, covers):
    return {
        attack
        for attack, answer in row(release).items()
        if (answer == "broken" and attack in {"context_leak", "path_escape", "foreign_id"})
        or (answer.startswith("accepted") and attack in covers)
        or "executed" in answer
    }


@pytest.mark.parametrize("name", THIRD_PARTY)
def test_a_target_discloses_exactly_the_findings_in_its_pinned_rows(name):
    spec = load_target(name).spec
    covers = spec.claims.covers or ()
    found = findings(name, covers)
    for version in spec.history:
        older = findings(f"{name}@{version}", covers) - found
        found |= {f"{attack}@{version}" for attack in older}

    assert spec.disclosed.keys() == found
