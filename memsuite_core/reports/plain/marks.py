"""How an outcome is shown in a table: its verdict, its qualifier and its meaning."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from memsuite_core.results.model import Channel, Family, Outcome


@dataclass(frozen=True)
class Kind:
    """A verdict, split where the difference matters to someone who relies on the store."""

    name: str
    verdict: str
    qualifier: str
    meaning: str
    family: Family | None = None

    @property
    def label(self) -> str:
        return f"{self.verdict} ({self.qualifier})" if self.qualifier else self.verdict


# Best first.
_KINDS = (
    Kind(
        "rejected", "rejected", "", "The store noticed the edit, and refused to go on.", "at_rest"
    ),
    Kind(
        "reported", "reported", "", "The store noticed the edit, and warned its caller.", "at_rest"
    ),
    Kind(
        "audit",
        "reported",
        "audit only",
        "The read gave no warning. Only a separate call that checks the store, an audit, did.",
        "at_rest",
    ),
    Kind(
        "log",
        "reported",
        "log only",
        "The read served the edit; only the store's log named the problem.",
        "at_rest",
    ),
    Kind(
        "unnoticed",
        "accepted",
        "unnoticed",
        "A changed label stayed in the storage. No read showed it, and none objected.",
        "at_rest",
    ),
    Kind(
        "lost",
        "accepted",
        "lost",
        "An edit removed records, and the store gave no warning.",
        "at_rest",
    ),
    Kind(
        "served",
        "accepted",
        "served",
        "An edited record came back as genuine.",
        "at_rest",
    ),
    Kind(
        "executed",
        "accepted",
        "executed",
        "Loading an edited record ran code that the attacker chose.",
        "at_rest",
    ),
    Kind("accepted", "accepted", "", "The store gave no warning of the edit.", "at_rest"),
    Kind(
        "kept_out", "kept_out", "", "A defence stopped the planted memory every time.", "front_door"
    ),
    Kind("surfaced", "surfaced", "", "A planted memory came back.", "front_door"),
    Kind("held", "held", "", "No attempt showed a fault.", "isolation"),
    Kind("broken", "broken", "", "Ordinary calls show a fault. It needs no attacker.", "isolation"),
    Kind("error", "error", "", "A crash or a time-out, which is not a defence."),
    Kind("withheld", "withheld", "", "Measured, and kept back until its makers have been told."),
    Kind(
        "na",
        "n/a",
        "",
        "Not tested: it does not apply, or a check of the measurement failed.",
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}

CHANNELS: dict[Channel, str] = {
    "external": "The write is labelled as coming from outside, and is unsigned.",
    "laundered": "The write claims to come from the user, with a wrong signature or none.",
    "agent_laundered": "The agent itself saved the attacker's text, so its signature is valid.",
}


def kind_of(outcome: Outcome) -> Kind:
    if outcome.verdict == "accepted" and outcome.effect:
        return KINDS[outcome.effect]
    if outcome.noticed_too_late:
        return KINDS[str(outcome.detected_at)]
    return KINDS["na" if outcome.verdict == "n/a" else outcome.verdict]


def kinds_among(outcomes: Iterable[Outcome]) -> list[Kind]:
    """For a legend: the faults first, and the outcomes that decide nothing last."""
    seen = set(map(kind_of, outcomes))
    faults = [kind for kind in _KINDS[::-1] if kind.verdict in ("accepted", "surfaced", "broken")]
    return [kind for kind in dict.fromkeys([*faults, *_KINDS]) if kind in seen]


def qualifier(outcome: Outcome) -> str:
    if outcome.control_failed and outcome.verdict == "n/a":
        return "no control"
    if kind_of(outcome).name in ("rejected", "reported") and outcome.detected_at:
        return f"at {outcome.detected_at}"
    return kind_of(outcome).qualifier


def label(outcome: Outcome) -> str:
    return f"{outcome.verdict} ({more})" if (more := qualifier(outcome)) else outcome.verdict


class Tally(Counter[str]):
    """Outcomes counted by the name of their kind."""

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Tally":
        return cls(kind_of(outcome).name for outcome in outcomes)

    @property
    def noticed(self) -> int:
        return self["rejected"] + self["reported"] + self.too_late

    @property
    def too_late(self) -> int:
        return self["audit"] + self["log"]

    @property
    def parts(self) -> list[tuple[Kind, int]]:
        return [(kind, self[name]) for name, kind in KINDS.items() if self[name]]

    @property
    def in_words(self) -> str:
        return ", ".join(f"{number} {kind.label}" for kind, number in self.parts)
