"""What a row comes to: its level, its makers' promise, its faults, and its next step."""

from dataclasses import dataclass
from typing import Literal

from memsuite_core.reports.advice import DEFENCES, known_cause
from memsuite_core.reports.faults import is_promised, worst_first
from memsuite_core.results.exit_code import has_failed_control, measured_nothing
from memsuite_core.results.levels import TOP, does_not_apply
from memsuite_core.results.model import WITHOUT_ATTACKER, Cell, Results, Row
from memsuite_core.util.words import count

Promise = Literal["none", "kept", "kept_by_audit", "broken", "unsettled"]

LEVELS = {
    0: "A changed or forged record can get past a read.",
    1: "A read notices a changed or forged record.",
    2: "A read also notices a record that was moved, replayed or relabelled.",
    3: "A read also notices a record that was deleted from the middle.",
    4: "A read also notices a history that was cut short, rolled back or wiped.",
}


@dataclass(frozen=True)
class Assessment:
    row: Row
    edits: tuple[Cell, ...]
    checks: tuple[Cell, ...]
    """The cells of the families that need no attacker."""
    worst_first: tuple[Cell, ...]
    """The cells, of any family, whose attack got past a read."""

    @classmethod
    def of(cls, results: Results, row: Row) -> "Assessment":
        edits = tuple(cell for cell in row.cells if results.family(cell) == "at_rest")
        checks = tuple(cell for cell in row.cells if results.family(cell) in WITHOUT_ATTACKER)
        return cls(row, edits, checks, tuple(worst_first(results, row)))

    @property
    def is_clean(self) -> bool:
        """Something was measured, no attack got through, and no cell may hide one that did."""
        is_in_doubt = any(cell.may_hide_fault for cell in self.row.cells)
        is_void = has_failed_control(self.row) or measured_nothing(self.row)
        return not (self.worst_first or is_in_doubt or is_void)

    @property
    def has_level(self) -> bool:
        """True if the level rests on verdicts, and is not 0 only because nothing was measured."""
        return bool(self.row.level or self.row.level_missed)

    @property
    def level_text(self) -> str:
        if self.row.level is None:
            return "not measured"
        return _in_words(self.row.level, self.row.level_is_floor) + self._audit_note

    @property
    def level_caveats(self) -> str:
        """The words that follow the number, where `has_level` is true."""
        return (" or more" * self.row.level_is_floor + self._audit_note).strip()

    @property
    def _audit_note(self) -> str:
        if self.row.audit_level in (None, self.row.level):
            return ""
        return f" ({_in_words(self.row.audit_level, self.row.audit_level_is_floor)} with an audit)"

    @property
    def broken_promises(self) -> list[str]:
        """The accepted edits that the promise covers. With no `covers`, there are none."""
        accepted = (cell for cell in self.row.cells if cell.verdict == "accepted")
        return [cell.attack for cell in accepted if is_promised(self.row, cell)]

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
        """The text counts the covered edits, because a narrow promise is easier to keep."""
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
        return [cell.attack for cell in self.checks if cell.verdict == "broken"]

    @property
    def checks_text(self) -> str:
        verdicts = [cell.verdict for cell in self.checks]
        others = ("held", "withheld", "error", "n/a")
        counts = ", ".join(f"{verdicts.count(each)} {each}" for each in others if each in verdicts)
        broken = f"broken: {', '.join(self.faults)}" if self.faults else ""
        return "; ".join(filter(None, [broken, counts])) or "not measured"

    @property
    def next_step(self) -> str | None:
        causes = [cell for cell in self.checks if cell.known_cause]
        if self.faults and len(causes) == len(self.faults):
            return " ".join(map(known_cause, causes))
        if self.faults:
            return f"Mend {', '.join(self.faults)}: it needs no attacker at the disk."
        if self.broken_promises:
            return f"Notice {', '.join(self.broken_promises)}, or narrow the promise."
        if not self.row.level_missed:
            return None
        reached = self.row.level or 0
        missed = [cell for cell in self.row.cells if cell.attack in self.row.level_missed]
        if all(cell.effect == "executed" for cell in missed):
            return "For level 1: load nothing that can name code before it is verified."
        if (self.row.audit_level or 0) > reached:
            return f"For level {self.row.audit_level}, run the audit's check on each read."
        return f"For level {reached + 1}: {list(DEFENCES.values())[reached]}."

    @property
    def rank(self) -> tuple[int, ...]:
        """A sort key, best first. What was not measured ranks below what was."""
        levels = (-1 if each is None else each for each in (self.row.level, self.row.audit_level))
        is_in_doubt = any(cell.may_hide_fault for cell in self.checks)
        return (*(-each for each in levels), len(self.faults), is_in_doubt)

    @property
    def _covered(self) -> list[Cell | None]:
        """None for a covered edit that was not run. With no `covers`, every edit counts."""
        covers = self.row.claims.covers if self.row.claims else None
        by_name = {cell.attack: cell for cell in self.row.cells}
        cells: list[Cell | None]
        if covers is None:  # only the top level shows that no edit of the ladder was left out
            cells = [*self.edits] if self.row.audit_level == TOP else [None]
        else:
            cells = [by_name.get(name) for name in dict.fromkeys(covers)]
        return [cell for cell in cells if not (cell and does_not_apply(cell))]


def level_notes(results: Results, row: Row) -> list[str]:
    """The level in words, for a check's report. Empty if too few attacks ran to show one."""
    assessment = Assessment.of(results, row)
    if row.level is None or not assessment.has_level:
        return []
    meaning = LEVELS[row.level]
    note = f"Level {row.level} of {TOP}{', or more' * row.level_is_floor}: "
    note += meaning[0].lower() + meaning[1:]
    if row.audit_level != row.level:
        note += f" With an audit: level {_in_words(row.audit_level, row.audit_level_is_floor)}."
    if assessment.promise == "broken":
        note += f" Its own promise: {assessment.promise_text}."
    return [note]


def _in_words(level: int | None, is_floor: bool) -> str:
    if not is_floor:
        return str(level)
    return f"{level} or more" if level else "not settled"
