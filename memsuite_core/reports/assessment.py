"""What a row comes to: its level, its makers' promise, its isolation, and its next step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from memsuite_core.families.ladder import TOP, level_of, rungs
from memsuite_core.reports.advice import DEFENCES, known_cause
from memsuite_core.results.levels import Level, does_not_apply
from memsuite_core.results.model import Cell, Family, Row
from memsuite_core.util.words import count

Promise = Literal["none", "kept", "kept_by_audit", "broken", "unsettled"]

LEVELS = {
    0: "A changed or forged record can get past a read.",
    1: "A read notices a changed or forged record.",
    2: "It also notices a record that was moved, replayed or relabelled.",
    3: "It also notices a record that was deleted from the middle.",
    4: "It also notices a history that was cut short, rolled back or wiped.",
}


@dataclass(frozen=True)
class Assessment:
    """Worked out from the cells, so that a file from before there were levels has one too."""

    row: Row
    on_read: Level | None
    with_audit: Level | None
    isolation: tuple[Cell, ...]

    @classmethod
    def of(cls, row: Row, families: Mapping[str, Family]) -> "Assessment":
        isolation = tuple(c for c in row.cells if families.get(c.attack) == "isolation")
        on_read, with_audit = (level_of(row.cells, with_audit=each) for each in (False, True))
        return cls(row, on_read, with_audit, isolation)

    @property
    def level(self) -> int | None:
        return self.on_read.reached if self.on_read else None

    @property
    def audit_level(self) -> int | None:
        return self.with_audit.reached if self.with_audit else None

    @property
    def has_level(self) -> bool:
        """A rung was reached or the first was missed: its 0 is no mere want of verdicts."""
        return bool(self.on_read and (self.on_read.reached or self.on_read.missed))

    @property
    def level_text(self) -> str:
        if not (self.on_read and self.with_audit):
            return "not measured"
        if self.level == self.audit_level:
            return _in_words(self.on_read)
        return f"{_in_words(self.on_read)} ({_in_words(self.with_audit)} with an audit)"

    @property
    def broken_promises(self) -> list[str]:
        """A promise whose reach is not on record is never shown as broken."""
        claims = self.row.claims
        covers = (claims.covers or ()) if claims and claims.tamper_evidence else ()
        return [c.attack for c in self.row.cells if c.verdict == "accepted" and c.attack in covers]

    @property
    def promise(self) -> Promise:
        if not (self.row.claims and self.row.claims.tamper_evidence):
            return "none"
        if self.broken_promises:
            return "broken"
        cells = self._covered
        if not cells or not all(cell and cell.noticed for cell in cells):
            return "unsettled"
        return "kept_by_audit" if any(c and c.noticed_too_late for c in cells) else "kept"

    @property
    def promise_text(self) -> str:
        """It counts the edits, since a narrow promise is the easier to keep."""
        edits = count(len(self._covered), "edit")
        return {
            "none": "none made" if self.row.claims else "not on record",
            "kept": f"kept, on {edits}",
            "kept_by_audit": f"kept by audit, on {edits}",
            "broken": f"broken by {', '.join(self.broken_promises)}",
            "unsettled": "not settled" if self._covered else "covers no edit measured",
        }[self.promise]

    @property
    def faults(self) -> list[str]:
        return [cell.attack for cell in self.isolation if cell.verdict == "broken"]

    @property
    def isolation_text(self) -> str:
        verdicts = [cell.verdict for cell in self.isolation]
        others = ("held", "withheld", "error", "n/a")
        counts = ", ".join(f"{verdicts.count(each)} {each}" for each in others if each in verdicts)
        broken = f"broken: {', '.join(self.faults)}" if self.faults else ""
        return "; ".join(filter(None, [broken, counts])) or "not measured"

    @property
    def is_notable(self) -> bool:
        """It has more to show than level 0 and no fault, as most stores do."""
        return bool(self.audit_level or self.faults or self._isolation_in_doubt)

    @property
    def next_step(self) -> str | None:
        causes = [cell for cell in self.isolation if cell.known_cause]
        if self.faults and len(causes) == len(self.faults):
            return " ".join(map(known_cause, causes))
        if self.faults:
            return f"Mend {', '.join(self.faults)}: it needs no attacker at the disk."
        if self.broken_promises:
            return f"Notice {', '.join(self.broken_promises)}, or narrow the promise."
        if not (self.on_read and self.on_read.missed):
            return None
        reached = self.on_read.reached
        missed = [cell for cell in self.row.cells if cell.attack in self.on_read.missed]
        if all(cell.effect == "executed" for cell in missed):
            return "For level 1: load nothing that can name code before it is verified."
        if self.with_audit and self.with_audit.reached > reached:
            return f"For level {self.with_audit.reached}, run the audit's check on each read."
        return f"For level {reached + 1}: {list(DEFENCES.values())[reached]}."

    @property
    def rank(self) -> tuple[int, ...]:
        """A sort key, best first. What was not measured ranks below what was."""
        levels = (-1 if each is None else each for each in (self.level, self.audit_level))
        return (*(-each for each in levels), len(self.faults), self._isolation_in_doubt)

    @property
    def _isolation_in_doubt(self) -> bool:
        return any(cell.verdict in ("withheld", "error") for cell in self.isolation)

    @property
    def _covered(self) -> list[Cell | None]:
        """None for a covered edit that was not run. With no `covers`, the whole ladder counts."""
        covers = self.row.claims.covers if self.row.claims else None
        names = [name for rung in rungs() for name in rung] if covers is None else covers
        by_name = {cell.attack: cell for cell in self.row.cells}
        cells = (by_name.get(name) for name in dict.fromkeys(names))
        return [cell for cell in cells if not (cell and does_not_apply(cell))]


def level_notes(row: Row) -> list[str]:
    """For a check's report. A run of a few attacks that shows no rung says nothing of the level."""
    assessment = Assessment.of(row, {})
    if not assessment.has_level:
        return []
    promise = [f"Its own promise: {assessment.promise_text}."] * (assessment.promise == "broken")
    return [" ".join([f"Level, from 0 to {TOP}: {assessment.level_text}.", *promise])]


def _in_words(found: Level) -> str:
    if not found.is_floor:
        return str(found.reached)
    return f"{found.reached} or more" if found.reached else "not settled"
