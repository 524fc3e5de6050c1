"""Tells a store's refusal from a crash, and writes the draft's `refusals`."""

import re
import sys
from collections.abc import Iterable, Sequence

from memsuite_core.commands.discovery.layouts import FoundLayout
from memsuite_core.commands.discovery.probe import Probe
from memsuite_core.init.draft import Draft
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports.interface import LoadFailed
from memsuite_core.target.settings import Setting, as_list, flow
from memsuite_core.util.errors import UsageError

_INTEGRITY = re.compile(
    r"tamper|integrity|authenticat|verif|signature|checksum|digest|forged|decrypt"
    r"|invalid ?t(ag|oken)|\b(h?mac|seals?|hash|chain)\b",
    re.IGNORECASE,
)
_PARSING = re.compile(r"decode|parse|parsing|validation|unpack|pickl|syntax|serial", re.IGNORECASE)
# Signs of a bug: their messages quote the data or the code, not the store's judgement.
_SLIPS = {"KeyError", "AttributeError", "NameError", "TypeError", "IndexError"}
_SHORTEST_PATTERN = 6
_GROUNDS = 'raised after an edit. Keep only what means "this was changed": a crash does not'

Declaration = str | dict[str, str]


def declaration(failed: Failed, varying: Iterable[str]) -> Declaration | None:
    """The entry of `refusals` that would match it. `varying`: words that differ between runs."""
    name = failed.error_class
    if not name or not re.fullmatch(r"\w+(\.\w+)*", name):
        return None
    if not _is_built_in(name):
        return name
    pattern = _steady_words(_message(failed), varying)
    return {"type": name, "match": pattern} if len(pattern) >= _SHORTEST_PATTERN else None


def looks_like_refusal(failed: Failed, text_was_changed: bool) -> bool:
    """Goes by the words, but a store's own exception after a changed text counts without them."""
    name = failed.error_class or ""
    if name in _SLIPS or _PARSING.search(failed.error_type):
        return False
    if _is_built_in(name):
        return bool(_INTEGRITY.search(_message(failed)))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", failed.words)
    return bool(_INTEGRITY.search(spaced)) or (text_was_changed and not _PARSING.search(spaced))


def declarations(
    after_tamper: Failed | None, others: Sequence[Failed], varying: Sequence[str]
) -> list[Declaration]:
    found: list[Declaration] = []
    for failed in filter(None, [after_tamper, *others]):
        entry = declaration(failed, varying)
        if entry and entry not in found and looks_like_refusal(failed, failed is after_tamper):
            found.append(entry)
    return found


def _is_built_in(name: str) -> bool:
    return "." not in name or name.partition(".")[0] in sys.stdlib_module_names


def _message(failed: Failed) -> str:
    return failed.words.removeprefix(failed.error_type).removeprefix(": ")


def _steady_words(message: str, varying: Iterable[str]) -> str:
    """The most telling run of plain words, which needs no escaping as a pattern."""
    changing = "|".join([r"'[^']*'", r'"[^"]*"', r"\w*\d\w*", *map(re.escape, varying)])
    runs = re.findall(r"[A-Za-z][A-Za-z ]*[A-Za-z]", re.sub(changing, "|", message))
    return str(max(runs, key=lambda run: (bool(_INTEGRITY.search(run)), len(run)), default=""))


def declare(draft: Draft, probe: Probe, found: FoundLayout) -> None:
    spec, raised = draft.target().spec, found.after_tamper
    if raised and raised.is_declared:
        raised = None  # it is in `refusals` already
    if spec.refusals and not raised:
        return  # they work, and a person may have struck out the others
    varying = [*probe.contexts, *probe.words]
    declared = declarations(raised, found.failures, varying) if spec.adapter else []
    inherited = [refusal.model_dump(exclude_none=True) for refusal in spec.refusals]
    kept = as_list(draft.values().get("refusals", inherited))
    if new := [entry for entry in declared if entry not in kept]:
        draft.put(Setting("refusals", [*kept, *new], _GROUNDS))
        if draft.earlier.values.get("refusals"):
            draft.remarks.append(f"Added {flow(new)} to `refusals`: an edit now raises that.")
    if raised and (entry := declaration(raised, varying)) not in declared:
        if spec.mcp:
            advice = "list its words under `mcp.refusals`"
        elif spec.command:
            advice = 'have the adapter answer {"refused": …} to it (the starter has isRefusal)'
        else:
            advice = f"declare `refusals: {flow([entry])}`" if entry else "give it its own class"
        draft.open_questions.append(
            f"the refusal. After a text was changed, {raised}. That may be a crash, so it counts "
            f'as an error. If it means "this was changed", {advice}.'
        )


def drop_missing(draft: Draft, failure: UsageError) -> bool:
    """Whether the failure was a refusal that the store no longer has, which is now taken out."""
    entries = as_list(draft.values().get("refusals"))
    if not (isinstance(failure, LoadFailed) and failure.key == "refusals"):
        return False
    for entry in entries:
        name = entry["type"] if isinstance(entry, dict) else entry
        if name == failure.missing:
            draft.put(Setting("refusals", [other for other in entries if other != entry]))
            draft.remarks.append(f"Took {name} out of `refusals`: the store has no such exception.")
            return True
    return False
