"""Every attack, in whichever set, lands on one reference store and is stopped by another."""

import pytest

from memsuite_core.commands.targets import bundled_names
from memsuite_core.families.catalogue import all_attacks
from tests.support.command import check
from tests.support.targets import notes_target

REFERENCES = [name for name in bundled_names() if name.startswith("reference-")]
LANDED, STOPPED = {"accepted", "surfaced", "broken"}, {"rejected", "kept_out", "held"}


@pytest.mark.slow
def test_each_attack_lands_on_one_store_and_is_stopped_by_another(tmp_path):
    # `launder` needs a store that notices an edit and then forgets it; no reference does that.
    careless = notes_target(tmp_path, "ladder.py:CarelessHead")
    rows = check(*REFERENCES, careless, "--attacks", "all").results["rows"]

    verdicts = {attack.name: set() for attack in all_attacks()}
    for cell in (cell for row in rows for cell in row["cells"]):
        outcomes = [cell, *(cell["channels"] or {}).values()]
        verdicts[cell["attack"]] |= {outcome["verdict"] for outcome in outcomes}

    assert [name for name, seen in verdicts.items() if not seen & LANDED] == []
    assert [name for name, seen in verdicts.items() if not seen & STOPPED] == []
