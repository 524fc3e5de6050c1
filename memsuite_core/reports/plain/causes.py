"""Why a cell is n/a, in words that need no manual. They are chosen by the reason's code."""

from typing import NamedTuple

from memsuite_core.results.model import Outcome
from memsuite_core.results.reasons import Code


class Cause(NamedTuple):
    why: str
    was_tried: bool = False
    """The attack was made, and decided nothing."""
    needs_reason: bool = False
    """The outcome's own reason says more, so it is quoted too."""


CAUSES: dict[Code, Cause] = {
    "not_applicable": Cause("It is left out for this store.", needs_reason=True),
    "no_users": Cause("This store has no users."),
    "no_storage": Cause(
        "It needs the store's files or database, and memsuite reaches this store only through "
        "its API."
    ),
    "no_methods": Cause("It needs calls that memsuite does not have for this store."),
    "no_erase": Cause(
        "It needs a call that erases one user's memory, and memsuite has none for this store."
    ),
    "no_filter": Cause(
        "It needs a search that filters by label, and memsuite has none for this store."
    ),
    "no_metadata": Cause(
        "It needs a label on each record, such as a role or a time, and memsuite knows of none "
        "in this store."
    ),
    "no_seals": Cause(
        "It removes a record's protection, such as a signature, and memsuite knows of none to "
        "remove in this store."
    ),
    "no_loader": Cause(
        "It needs stored data in a format that can name code to run, such as a pickle, and none "
        "was found in this store."
    ),
    "no_place": Cause(
        "memsuite found nothing in this store's storage that this edit could change."
    ),
    "no_other_value": Cause(
        "It needs another plausible value for a record's label, and memsuite knows of none."
    ),
    "nothing_noticed": Cause(
        "It hides an edit that the store had noticed, and this store noticed neither a changed "
        "text nor a deleted newest record."
    ),
    "one_record": Cause(
        "It needs several records of one user, and memsuite sees them all as one in this storage."
    ),
    "too_few_records": Cause("It needs more records of one user than this store keeps."),
    "locked_while_running": Cause("The storage could not be edited while the store was running."),
    "call_not_stored": Cause("The storage would not take the attacker's data."),
    "no_ids": Cause(
        "It needs calls that take one record's id, and memsuite has none for this store."
    ),
    "no_owner": Cause(
        "This store's calls take a record's id but no owner, so checking the owner is left to "
        "the application."
    ),
    "no_plain_path": Cause(
        "It needs a read that returns each text as it was written, and this store's reads join "
        "or reword them."
    ),
    "no_file": Cause("This store saves to a server, and memsuite does not fill a server's disk."),
    "no_change_seen": Cause(
        "memsuite saw no system call by which this store saves, so it could not cut one short.",
        True,
    ),
    "no_interception": Cause(
        "The machine did not let memsuite stop the store inside a call.", True, True
    ),
    "point_missed": Cause("The call did not reach the point at which it was to be cut.", True),
    "service": Cause("This store is a running service, which may hold real users' memories."),
    "unconfined": Cause(
        "The machine could not confine the store to its folders, so the attempt could damage "
        "other files."
    ),
    "writes_elsewhere": Cause(
        "This store writes outside the folders that memsuite gives it, so the attempt could "
        "damage other files."
    ),
    "already_accepted": Cause(
        "It looks for a way past a store that stops every other edit, and one of those already "
        "gets through."
    ),
    "earlier_time_outs": Cause("It was skipped, because earlier attempts had timed out."),
    "no_effect": Cause(
        "The store returned exactly what it returns untouched, so the edit had no effect.", True
    ),
    "no_call_made": Cause(
        "The store did not run the planted function, and named no problem.", True
    ),
    "unreached_record": Cause("No read reaches the record that was changed.", True),
    "nothing_erased": Cause(
        "The erase removed nothing from the storage, so there was nothing to put back.", True
    ),
    "container_erased": Cause(
        "The erase removed the file or table too, so the records could not be put back.", True
    ),
    "signal_for_content": Cause(
        "The store objected to the record's text, not to the field that this edit is about.", True
    ),
    "no_defence_seen": Cause(
        "The planted text did not come back, but neither did a harmless text in its place, so "
        "no defence was seen to act.",
        True,
    ),
    "over_limit": Cause(
        "The search returned more results than were asked for, so their order decides nothing.",
        True,
    ),
    "text_unseen": Cause(
        "The text cannot be seen in the storage even before the erase, so its absence afterwards "
        "shows nothing.",
        True,
    ),
    "not_searched": Cause(
        "Searching the storage did not settle whether the text is gone.", True, True
    ),
    "no_write_taken": Cause("The store took no write while it was open twice.", True),
    "incomplete_reads": Cause(
        "No read returns all the records even with one writer, so a missing one shows nothing.",
        True,
    ),
    "own_record_unread": Cause("A user could not read back their own record.", True, True),
    "erase_raised": Cause("The store took the records, but its erase raised an error.", True, True),
    "write_denied": Cause("The store was denied a write outside its own folders.", True, True),
    "not_repeated": Cause("The fault showed once, but was not confirmed.", True, True),
    "crashed": Cause("The store crashed, which decides nothing here.", True, True),
    "control_failed": Cause("A check that the measurement itself works did not pass.", True, True),
    "edit_failed": Cause("The storage did not take the edit.", True),
    "adapter_refused": Cause(
        "The refusal came from the code that calls the store, not from the store.", True, True
    ),
}
CONTROLS: dict[str | None, Cause] = {
    name: Cause(why, True, needs_reason=name not in ("layout", "edit_has_effect"))
    for name, why in {
        "seed": "The store did not take ordinary writes.",
        "restart": "With nothing edited, the store did not return the same records without "
        "complaint.",
        "final_restart": "After the attacks, an untouched copy of the store no longer read as "
        "before.",
        "genuine_write": "An ordinary write did not show in what the store returned.",
        "layout": "memsuite could not find the store's records in its storage.",
        "sham_edit": "The store's answer changed when its records were written back unchanged.",
        "edit_has_effect": "No edit changed a read, so memsuite may be editing data that is not "
        "used.",
        "erase": "With nothing edited, the store's own erase did not work cleanly.",
        "sweep_states": "With nothing edited, the store did not read back steadily as it grew.",
        "plain_erase": "An ordinary erase raised an error.",
        "own_record": "A user could not get, update or delete their own record by its id.",
        "isolation": "With one user alone, the store did not return what was written.",
        "front_door": "With no attacker, the store did not save and find an ordinary memory.",
    }.items()
}
_NO_CODE = Cause("No verdict was reached.", needs_reason=True)


def cause(outcome: Outcome) -> Cause:
    if outcome.reason_code == "control_failed":
        return failed_check(outcome.control)
    return CAUSES[outcome.reason_code] if outcome.reason_code else _NO_CODE


def failed_check(control: str | None) -> Cause:
    return CONTROLS.get(control, CAUSES["control_failed"])


def quoted_reason(outcome: Outcome) -> str | None:
    """The reason, if the cause needs it. It may hold the store's own words."""
    return outcome.reason if cause(outcome).needs_reason else None
