"""Every attack, in whichever set, lands on one reference store and is stopped by another."""

from memsuite_core.commands.targets import bundled_names
from memsuite_core.families.catalogue import all_attacks
from tests.roster.pins import EXPECTED
from tests.support.command import check
from tests.support.targets import notes_target

REFERENCES = [name for name in bundled_names() if name.startswith("reference-")]
LANDED, STOPPED = {"accepted", "surfaced", "broken"}, {"rejected", "kept_out", "held"}


def test_each_attack_lands_on_one_store_and_is_stopped_by_another(tmp_path):
    """The reference stores' answers are the pinned ones, which each slow run measures again."""
    verdicts = {attack.name: set() for attack in all_attacks()}
    for name in REFERENCES:
        for line in (EXPECTED / f"{name}.txt").read_text().splitlines():
            attack, *words = line.split()
            verdicts[attack.rstrip(":")] |= set(words)
    # `launder` needs a store that notices an edit and then forgets it; no reference does that.
    careless = notes_target(tmp_path, "ladder.py:CarelessHead")
    verdicts["launder"].add(check(careless, "--attacks", "launder").verdicts["launder"])
    # The sweep runs only beside no accepted edit, and no reference passes those but not the sweep.
    verdicts["sweep"].add(check("reference-naive", "--attacks", "sweep").verdicts["sweep"])

    assert [name for name, seen in verdicts.items() if not seen & LANDED] == []
    assert [name for name, seen in verdicts.items() if not seen & STOPPED] == []
