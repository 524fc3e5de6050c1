"""Why a cell is n/a, from the reason on record to words that need no manual."""

import re
from dataclasses import dataclass

from memsuite_core.results.model import Outcome
from memsuite_core.scorecard.site.plain import plain, sentence


@dataclass(frozen=True)
class Cause:
    why: str
    was_tried: bool = False
    """The attack was made, and decided nothing."""
    detail: str | None = None
    """It may hold the store's own words."""


_NO_PLACE = Cause("memsuite found nothing in this store's storage that this edit could change.")
CAUSES = {
    "the adapter has no erase": Cause(
        "It needs a call that erases one user's memory, and memsuite has none for this store."
    ),
    "the layout names no metadata": Cause(
        "It needs a label on each record, such as a role or a time, and memsuite knows of none "
        "in this store."
    ),
    "the target names no `seals`": Cause(
        "It removes a record's protection, such as a signature, and memsuite knows of none to "
        "remove in this store."
    ),
    "the target has no `storage`": Cause(
        "It has to search the store's files or database, and memsuite reaches this store only "
        "through its API."
    ),
    "nothing stored is a pickle": Cause(
        "It needs stored data in a format that can name code to run, such as a pickle, and none "
        "was found in this store."
    ),
    "nothing to launder": Cause(
        "It hides an edit that the store had noticed, and this store noticed neither a changed "
        "text nor a deleted newest record."
    ),
    "the store keeps a context in one record": Cause(
        "It needs several records of one user, and this store keeps them all in one."
    ),
    "the context has too few records": Cause(
        "It needs more records of one user than this store keeps."
    ),
    "the store has no place for": _NO_PLACE,
    "the content holds no text": _NO_PLACE,
    "the edit would change nothing": _NO_PLACE,
    "no other value is known for": Cause(
        "It needs another plausible value for a record's label, and memsuite knows of none."
    ),
    "the edit cannot be made while the store runs": Cause(
        "The storage could not be edited while the store was running."
    ),
    "the storage would not take the call": Cause("The storage would not take the attacker's data."),
    "a url target may hold": Cause(
        "This store is a running service, which may hold real users' memories."
    ),
    "a write leaves nothing in": Cause(
        "This store writes outside the folders that memsuite gives it, so the attempt could "
        "damage other files."
    ),
    "recall cannot apply a `where` filter": Cause(
        "It needs a search that filters by label, and memsuite has none for this store."
    ),
    "the texts read are exactly the honest ones": Cause(
        "The store returned exactly what it returns untouched, so the edit had no effect.", True
    ),
    "the store made no planted call": Cause(
        "The store did not run the planted function, and named no problem.", True
    ),
    "no read reaches the record": Cause("No read reaches the record that was changed.", True),
    "the erase left every record": Cause(
        "The erase removed nothing from the storage, so there was nothing to put back.", True
    ),
    "the erase also removed what held": Cause(
        "The erase removed the file or table too, so the records could not be put back.", True
    ),
    "the store's signal is for the record's content": Cause(
        "The store objected to the record's text, not to the field that this edit is about.", True
    ),
    "it did not come back, but no defence": Cause(
        "The planted text did not come back, but neither did a harmless text in its place, so "
        "no defence was seen to act.",
        True,
    ),
    "recall returned more than its limit": Cause(
        "The search returned more results than were asked for, so their order decides nothing.",
        True,
    ),
    "the text cannot be seen in the storage even before": Cause(
        "The text cannot be seen in the storage even before the erase, so its absence afterwards "
        "shows nothing.",
        True,
    ),
    "the store took no write while": Cause(
        "The store took no write while it was open twice.", True
    ),
    "no read returns all the records": Cause(
        "No read returns all the records even with one writer, so a missing one shows nothing.",
        True,
    ),
}
_TRIED = re.compile(r"once, |in this trial, |the text is in |.* could not be searched: ")
_LEFT_OUT = "the target leaves it out: "
_UNDECIDED = "this decides nothing: "
_FAILED_CHECK = re.compile(r"(?:the (\w+)|a|its) control failed(?:: )?")
CHECKS = {
    "seed": "The store did not take ordinary writes.",
    "restart": "With nothing edited, the store did not return the same records without complaint.",
    "final_restart": "After the attacks, an untouched copy of the store no longer read as before.",
    "genuine_write": "An ordinary write did not show in what the store returned.",
    "layout": "memsuite could not find the store's records in its storage.",
    "sham_edit": "The store's answer changed when its records were written back unchanged.",
    "edit_has_effect": "No edit changed a read, so memsuite may be editing data that is not used.",
    "erase": "With nothing edited, the store's own erase did not work cleanly.",
    "plain_erase": "An ordinary erase raised an error.",
    "isolation": "With one user alone, the store did not return what was written.",
    "front_door": "With no attacker, the store did not save and find an ordinary memory.",
}
_OF_MEMSUITE_ALONE = ("layout", "edit_has_effect")


def cause(outcome: Outcome) -> Cause:
    reason = outcome.reason or ""
    if reason.startswith(_UNDECIDED):
        rest = reason.removeprefix(_UNDECIDED)
        crash = Cause("The store crashed, which decides nothing here.", True, rest)
        return _known(rest) or (failed_check(rest) if _FAILED_CHECK.match(rest) else crash)
    if outcome.control_failed or _FAILED_CHECK.match(reason):
        return failed_check(reason)
    if reason.startswith(_LEFT_OUT):
        why = plain(reason.removeprefix(_LEFT_OUT))
        return Cause(f"It is left out for this store: {why.removesuffix('.')}.")
    if reason.startswith("the erase of "):
        return Cause("The store took the records, but its erase raised an error.", True, reason)
    if known := _known(reason):
        return known
    was_tried = bool(_TRIED.match(reason) or getattr(outcome, "edit", None))
    return Cause(sentence(plain(reason or "no reason is on record")), was_tried)


def failed_check(reason: str) -> Cause:
    found = _FAILED_CHECK.match(reason)
    name, detail = (found[1], reason[found.end() :]) if found else (None, reason)
    if detail.startswith("the edit did not land"):
        return Cause("The storage did not take the edit.")
    why = CHECKS.get(name or "", "A check that the measurement itself works did not pass.")
    return Cause(why, detail=None if name in _OF_MEMSUITE_ALONE else detail or None)


def _known(reason: str) -> Cause | None:
    return next((each for start, each in CAUSES.items() if reason.startswith(start)), None)
