"""One attack, for a terminal: what it does, what it gains, and what stops it."""

import textwrap

from memsuite_core.reports.advice import DEFENCES, WORKING_CODE
from memsuite_core.reports.standards import standard
from memsuite_core.results.model import WITHOUT_ATTACKER, AttackInfo

_WIDTH = 88
_LABEL_WIDTH = 11
_ATTACKERS = {
    "at_rest": "Holds the store's files or database, but not its key.",
    "front_door": "Writes through the store's own API.",
    "isolation": "None, or another user: these are ordinary calls to the store's API.",
    "durability": "None: a process is killed, a disk fills up, or a user sends an odd text.",
    "records": "None, or another user: these are ordinary calls to the store's API.",
}
_WITH_CODE = {
    "durability": "`memsuite docs durability` has working code.",
    "records": "`memsuite docs records` has working code.",
}


def render(info: AttackInfo) -> str:
    parts = {"Attacker": _ATTACKERS[info.family], "Attack": info.summary}
    if info.after or info.family in WITHOUT_ATTACKER:
        parts["Before"] = " | ".join(info.before)
        parts["After"] = " | ".join(info.after) or "nothing"
        if any(record.startswith("*") for record in info.after):
            parts["After"] += "   (* is the attacker's)"
    parts |= {"Threat": info.threat, "Fix": info.fix}
    if info.workaround:
        parts["Until then"] = info.workaround
    if info.stopped_by:
        rung = list(DEFENCES).index(info.stopped_by) + 1
        parts["Defence"] = f"Rung {rung} of {len(DEFENCES)}: {DEFENCES[info.stopped_by]}."
        parts["Code"] = WORKING_CODE
    if page := _WITH_CODE.get(info.family):
        parts["Code"] = page
    if info.standards:
        named = (f"{each.id} {each.title or ''}".strip() for each in map(standard, info.standards))
        parts["Standards"] = "; ".join(named)
    parts["Measure"] = f"memsuite check TARGET --attacks {info.name}"
    title = " ".join(filter(None, [info.id, info.name, f"(version {info.version})"]))
    return "\n".join([title, "", *map(_paragraph, parts, parts.values()), ""])


def _paragraph(label: str, text: str) -> str:
    start = f"  {label}".ljust(_LABEL_WIDTH + 2)
    return textwrap.fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
