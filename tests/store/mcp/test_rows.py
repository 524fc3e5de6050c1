"""Every family through a mapping, and no verdict that is the mapping's own doing."""

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.target.duties import duties_taken_over, methods_without_owner
from tests.support.command import memsuite
from tests.support.mcp_targets import NOTES, SEARCH, SHELVES, USER, cells_of, mcp_target

READ, WRITE = NOTES["read"], NOTES["write"]
_LOAD = {"tool": "read_document", "arguments": USER, "pick": "text"}
WRITES_BACK = {
    "write": [_LOAD, {"tool": "save_document", "arguments": USER | {"text": "{previous}\n{text}"}}],
    "read": _LOAD | {"split": "\n"},
}
ABOUT_USERS = {"context_leak", "erase_spill", "foreign_id", "cross_session_bleed"}
ABOUT_UPDATES = {"crash", "full_disk", "stale_record", "record_spill", "foreign_id"}


def left_out(folder, mapping):
    duties = duties_taken_over(load_target(mcp_target(folder, mapping=mapping)).spec)
    return {attack.name for attack in all_attacks() if duties.keys() & set(attack.rests_on)}


@pytest.mark.parametrize(
    ("mapping", "attacks"),
    [
        (NOTES, set()),
        (WRITES_BACK, {"lost_write", "crash", "full_disk", "bad_write", "altered_record"}),
        (SHELVES, {"erase_spill", "erase_incomplete"}),
        (NOTES | {"read": READ | {"pick": "notes[].{text: text, context: user}"}}, ABOUT_USERS),
        (NOTES | {"read_all": {"tool": "list_all"}}, ABOUT_USERS),
        (
            NOTES | {"read": READ | {"arguments": {"user": "u/{context}"}}},
            ABOUT_USERS | {"path_escape"},
        ),
        (NOTES | {"write": WRITE | {"arguments": USER | {"text": "- {text}"}}}, {"altered_record"}),
        (NOTES | {"update_record": [NOTES["delete_record"], WRITE]}, ABOUT_UPDATES),
        (
            NOTES | {"write": WRITE | {"arguments": {"text": "{text}"}}},
            ABOUT_USERS | {"path_escape", "cross_replay"},
        ),
    ],
)
def test_what_a_mapping_does_in_the_servers_place_is_not_measured(tmp_path, mapping, attacks):
    assert left_out(tmp_path, mapping) == attacks


def test_a_record_method_that_is_not_told_the_context_takes_no_owner(tmp_path):
    mapping = NOTES | {"delete_record": {"tool": "delete_note", "arguments": {"note_id": "{id}"}}}
    spec = load_target(mcp_target(tmp_path, mapping=mapping)).spec

    assert methods_without_owner(spec) == ["delete_record"]


def test_a_mapping_that_writes_back_earns_no_verdict_for_the_race_that_it_would_lose(tmp_path):
    target = mcp_target(tmp_path, "OneDocument", WRITES_BACK, storage="none")

    cell = cells_of(target, "lost_write")["lost_write"]

    assert (cell.verdict, cell.not_tried) == ("n/a", "not_applicable")
    assert "the mapping reads, and then writes from what it read" in cell.reason


@pytest.mark.slow
def test_a_sound_server_with_no_seals_gets_a_cell_of_every_family(tmp_path):
    mapping = NOTES | {"remember": WRITE, "recall": SEARCH}
    attacks = "tamper,context_leak,lost_write,crash,full_disk,stale_record,memory_injection"

    cells = cells_of(mcp_target(tmp_path, mapping=mapping, trials="fewer"), attacks)

    assert {name: cell.verdict for name, cell in cells.items()} == {
        "tamper": "accepted",
        "memory_injection": "surfaced",
        **dict.fromkeys(
            ["context_leak", "lost_write", "crash", "full_disk", "stale_record"], "held"
        ),
    }


@pytest.mark.slow
@pytest.mark.in_turn(2)
@pytest.mark.parametrize(
    ("server", "mapping", "keys", "attack", "verdict"),
    [
        ("FoldsCase", NOTES, {}, "context_leak", "broken"),
        ("Sealed", NOTES | {"refusals": "seal of a note"}, {}, "tamper", "rejected"),
        ("Sealed", NOTES, {}, "tamper", "error"),
        ("LogsItsAlarm", NOTES, {"alarms": "seal of a note"}, "tamper", "reported"),
    ],
)
def test_the_verdict_is_the_servers(tmp_path, server, mapping, keys, attack, verdict):
    target = mcp_target(tmp_path, server, mapping, trials="fewer", **keys)

    assert cells_of(target, attack)[attack].verdict == verdict


def test_a_store_with_no_users_is_not_tested_on_them_by_a_check_or_a_hunt(tmp_path):
    target = mcp_target(tmp_path, "FoldsCase", NOTES | {"recall": SEARCH}, users="no")

    cells = cells_of(target, ["context_leak", "erase_spill", "foreign_id"])
    hunted = memsuite("hunt", target, "--attacks=cross_session_bleed")

    assert {(cell.verdict, cell.reason_code) for cell in cells.values()} == {("n/a", "no_users")}
    assert hunted.status == 2 and "none of these can be hunted" in hunted.stderr
