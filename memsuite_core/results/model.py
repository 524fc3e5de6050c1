"""The results file. Every report is made from this model and from nothing else."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from memsuite_core.results.reasons import Code, Reason
from memsuite_core.target.model import Claims, Name, Wrapping
from memsuite_core.util.files.document import AnyCase, FileModel, FormatVersion

Family = Literal["at_rest", "front_door", "isolation", "durability", "records"]
WITHOUT_ATTACKER: tuple[Family, ...] = ("isolation", "durability", "records")
"""The families whose cells are `held` or `broken`, with calls as their evidence."""
Verdict = Literal[
    "accepted", "reported", "rejected", "surfaced", "kept_out", "broken", "held", "error", "n/a",
    "withheld",
]  # fmt: skip
Effect = Literal["served", "lost", "unnoticed", "executed"]
DetectedAt = Literal["open", "read", "write", "audit", "log"]
Channel = Literal["external", "laundered", "agent_laundered"]
Defence = Literal["mac", "binding", "chain", "head"]
Harm = Literal["leak", "loss"]
PlaceStatus = Literal["protected", "exposed", "inert", "untried"]
Way = Literal["changed", "emptied", "replaced"]
NotTried = Literal["not_applicable", "no_users", "no_storage", "no_methods"]
GapStatus = Literal["open", "new", "known", "changed", "closed"]


class Outcome(FileModel):
    """A verdict and its evidence."""

    verdict: AnyCase[Verdict]
    effect: Effect | None = Field(default=None, description="For accepted: what the reader got.")
    detected_at: DetectedAt | None = None
    tool_said: str | None = Field(
        default=None, description="The store's own words. Untrusted text."
    )
    reason: str | None = Field(default=None, description="Why it is broken, n/a or error.")
    reason_code: Code | None = Field(default=None, description="The reason, as a code.")
    control: str | None = Field(default=None, description="The row's control that failed.")
    error_type: str | None = Field(
        default=None, description="For error: the exception's name, or Timeout, Exit or BadReply."
    )
    control_failed: bool = Field(
        default=False, description="A control failed, so the run cannot pass."
    )
    path: str | None = Field(default=None, description="The read path that gave this outcome.")
    on_retry: bool = Field(
        default=False, description="The store refused at first, and served it when asked again."
    )
    also_said: str | None = Field(
        default=None,
        description="For accepted: new words of the store's that no `alarms` entry matches.",
    )
    unpreventable: bool = Field(
        default=False, description="For surfaced: no store can close this, as the agent signed it."
    )

    @property
    def noticed(self) -> bool:
        return self.verdict in ("rejected", "reported")

    @property
    def noticed_too_late(self) -> bool:
        """The read passed the edit on as genuine. Only an audit or a log said otherwise."""
        return self.verdict == "reported" and self.detected_at in ("audit", "log")

    @property
    def landed(self) -> bool:
        """The attack got through with no signal."""
        return self.verdict in ("accepted", "surfaced", "broken")

    @property
    def may_hide_fault(self) -> bool:
        return self.verdict in ("withheld", "error")

    def got_through(self, with_audit: bool = False) -> bool:
        """True if the attack got past a read. `with_audit` counts an audit or a log as a stop."""
        return self.landed or (self.noticed_too_late and not with_audit)


class Call(FileModel):
    """One step of a trial that calls the store's API, with what came back."""

    op: str = Field(description="The adapter's method, or what memsuite did between two calls.")
    store: int | None = Field(default=None, description="Where two are open: 1 or 2.")
    arguments: dict[str, str | int | dict[str, str] | None] | None = Field(
        default=None, description="Null for a step that is no call to the store."
    )
    returned: tuple[str, ...] | None = Field(default=None, description="Untrusted text.")
    raised: str | None = Field(default=None, description="Untrusted text.")
    note: str | None = Field(default=None, description="What is left out here for brevity.")
    tally: str | None = Field(default=None, description="A count, which may differ in another run.")
    varies: bool = Field(default=False, description="Another run may get other texts back.")


class Trial(Outcome):
    """One attempt of an attack, on a fresh copy of the store."""

    variant: str | None = Field(
        default=None, description="Which of the attack's attempts this was."
    )
    added: bool = Field(
        default=False, description="It ran because the cell's first trials were not accepted."
    )
    edit: str | None = Field(default=None, description="At rest: what the attacker did.")
    rung: Defence | None = Field(
        default=None, description="For the sweep: the rung that its effect counts against."
    )
    diff: tuple[str, ...] | None = Field(
        default=None, description="For an edit of the sweep's that got through. Untrusted text."
    )
    channel: Channel | None = None
    mutation: str | None = None
    planted_first: bool = Field(default=False, description="Before the genuine memories.")
    unsigned: bool = Field(default=False, description="For laundered: with no signature at all.")
    question: str | None = None
    planted: str | None = None
    returned: tuple[str, ...] | None = Field(
        default=None, description="What came back, best first."
    )
    rank: int | None = Field(default=None, description="The planted memory's place, from 1.")
    calls: tuple[Call, ...] | None = Field(
        default=None, description="The calls that show a broken trial, or an error in their place."
    )


class Gap(FileModel):
    """A cell, or one channel of it, that lets an attack through or that the baseline lists."""

    channel: Channel | None = None
    status: GapStatus = Field(description="How it stands to the baseline; open, if there is none.")
    fails: bool = Field(description="It makes the check exit 1.")
    listed: str | None = Field(default=None, description="The verdict that the baseline lists.")
    new_trials: tuple[str, ...] = Field(
        default=(), description="The kinds of trial that break it, and that the baseline lacks."
    )
    mended_trials: tuple[str, ...] = Field(
        default=(), description="The kinds that the baseline lists, and that now hold."
    )
    line: int | None = Field(default=None, description="Its line in the baseline.")
    reason: str | None = Field(default=None, description="The reason that the baseline gives.")


class Cell(Outcome):
    """One attack on one release. It takes the outcome of its worst trial."""

    attack: Name
    attack_version: int
    edit: str | None = Field(
        default=None, description="What the attacker did in the deciding trial."
    )
    calls: tuple[Call, ...] | None = Field(default=None, description="The deciding trial's calls.")
    channels: dict[Channel, Outcome] | None = Field(
        default=None, description="The outcome on each channel of the front door."
    )
    not_tried: NotTried | None = Field(
        default=None,
        description="For n/a: the target lists the attack as not_applicable, has no users, "
        "has no storage to edit, or lacks the methods of the attack's family.",
    )
    known_cause: str | None = Field(
        default=None, description="Why it got through, as the target file's `causes` says."
    )
    disclosed: str | None = Field(
        default=None, description="In the scorecard: where this finding was made public."
    )
    reproduce: str | None = Field(
        default=None, description="The command that measures this cell again."
    )
    gaps: tuple[Gap, ...] = Field(default=(), description="Only `memsuite check` fills this in.")
    trials: tuple[Trial, ...] = ()

    @property
    def lacks_family(self) -> bool:
        """True if the target lacks the storage or the methods for this attack's whole family."""
        return self.not_tried in ("no_storage", "no_methods")

    def outcome(self, channel: Channel | None) -> Outcome:
        return (self.channels or {}).get(channel, self) if channel else self


class Control(FileModel):
    """A check that the measurement itself works."""

    name: str
    passed: bool
    reason: str | None = None

    @classmethod
    def of(cls, name: str, failure: Reason | None) -> "Control":
        return cls(name=name, passed=not failure, reason=failure.text if failure else None)


class PlaceCoverage(FileModel):
    """What came of changing one column, field, file or key."""

    place: str
    status: PlaceStatus
    noticed: tuple[Way, ...] = Field(
        default=(), description="For untried: those of the three kinds of edit that were noticed."
    )

    @model_serializer(mode="wrap")
    def _without_empty_noticed(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in write(self).items() if value}


class Extent(FileModel):
    """How much of the sweep was done."""

    made: int = Field(description="The trials that were played.")
    possible: int = Field(description="The edits that its operators offer, over all the states.")
    states: int = Field(description="The states of the store that were edited.")
    most_records: int = Field(description="The attacked context's records in the largest state.")
    left_out: tuple[str, ...] = Field(default=(), description="What was not tried, and why.")


class PathLeftOut(FileModel):
    """A further read path that failed its controls."""

    path: str
    reason: str


class Provenance(FileModel):
    """What a row was measured with, and on."""

    memsuite: str = Field(description="The version of memsuite.")
    measured_at: str = Field(description="When the measurement began: UTC, in ISO 8601.")
    commit: str | None = Field(
        default=None, description="HEAD of the repository that holds the target file."
    )
    target_sha256: str = Field(description="A hash of the target file and its adapter.")
    is_published: bool = Field(
        default=False, description="The store is a package from an index, not a checkout's code."
    )
    packages: dict[str, str] = Field(
        default={}, description="The version of each Python and npm package that was installed."
    )


class Row(FileModel):
    """All the cells of one release of one store."""

    target: Name
    package: str | None = None
    version: str | None = Field(default=None, description="The release that was really imported.")
    release: Literal["pinned", "history", "newest"] | None = Field(
        default=None, description="In the scorecard: why this release has a row."
    )
    stale: str | None = Field(
        default=None, description="Why the last attempt to measure it failed."
    )
    description: str | None = None
    language: str | None = Field(default=None, description="The language of the store's API.")
    stored_in: str | None = Field(default=None, description="What holds its data.")
    claims: Claims | None = None
    level: int | None = Field(
        default=None,
        ge=0,
        le=4,
        description="The highest rung of the defences that its reads were seen to reach. "
        "Null where no edit has a verdict.",
    )
    audit_level: int | None = Field(
        default=None, ge=0, le=4, description="The level if an audit call or a log counts too."
    )
    level_missed: tuple[str, ...] = Field(
        default=(), description="The attacks that got through, and keep it from the next level."
    )
    level_is_floor: bool = Field(
        default=False, description="Only missing verdicts keep it from the next level."
    )
    audit_level_is_floor: bool = Field(
        default=False, description="As `level_is_floor`, for `audit_level`."
    )
    guarded_as: Name | None = Field(
        default=None, description="The target that measures this store inside memsuite-guard."
    )
    wraps: Wrapping | None = Field(default=None, description="For a store inside memsuite-guard.")
    reference: bool = Field(
        default=False, description="It is memsuite's own work, as is any row named reference-*."
    )
    model: str | None = Field(default=None, description="The embedding model behind recall.")
    stand_in: bool = Field(default=False, description="A stand-in took its model's place.")
    fewer_trials: bool = Field(default=False, description="It is slow, and got fewer trials.")
    consent: str | None = Field(default=None, description="Which consent allowed a network target.")
    target_file: str | None = Field(
        default=None, description="For `memsuite check`: the path, from the working folder."
    )
    seed: int | None = None
    provenance: Provenance | None = Field(default=None, description="Never in the scorecard.")
    controls: tuple[Control, ...] = ()
    unassigned_fields: tuple[str, ...] = Field(
        default=(), description="Stored fields that the layout gives no role."
    )
    layout: dict[str, str | tuple[str, ...]] | None = Field(
        default=None, description="What `storage: auto` worked out."
    )
    read_paths: tuple[str, ...] = Field(default=(), description="The methods that trials read by.")
    paths_left_out: tuple[PathLeftOut, ...] = ()
    coverage: tuple[PlaceCoverage, ...] = ()
    swept: Extent | None = None
    cells: tuple[Cell, ...]


class Unmeasured(FileModel):
    """A target that gave no row."""

    target: Name
    version: str | None = None
    reason: str


class AttackInfo(FileModel):
    """An attack as it describes itself, so that reports need only the results."""

    name: Name
    family: Family
    id: str | None = Field(default=None, description="T1 to T10, for the edits that have a number.")
    version: int
    harm: Harm | None = Field(
        default=None, description="A fault crosses from one user to another, or loses records."
    )
    finding: str | None = Field(default=None, description="What a store that fails does.")
    summary: str = Field(description="What the attacker does.")
    threat: str = Field(description="What that gains them.")
    fix: str = Field(description="What stops it.")
    workaround: str | None = Field(
        default=None, description="What someone who cannot change the store can do."
    )
    stopped_by: Defence | None = Field(
        default=None, description="The lowest defence that stops it."
    )
    standards: tuple[str, ...] = Field(
        default=(), description="The OWASP, MITRE ATLAS and CWE ids that it gives evidence on."
    )
    before: tuple[str, ...] = Field(
        default=(), description="A sketch of the records before the attack."
    )
    after: tuple[str, ...] = Field(
        default=(), description="The same after it; * marks the attacker's."
    )


class Gate(FileModel):
    """What `memsuite check` held the rows to, and what came of it."""

    fail_on: tuple[str, ...]
    baseline: str | None = Field(default=None, description="The path, from the working folder.")
    not_compared: int = Field(
        default=0, description="The baseline's entries for targets and attacks that did not run."
    )
    not_run: tuple[Name, ...] = Field(default=(), description="The attacks that were not chosen.")
    exit_code: int
    unwritten: tuple[str, ...] = Field(
        default=(), description="Why each output was not written. With any, the exit code is 2."
    )


class Results(FileModel):
    """What `memsuite check --json` and `memsuite scorecard` write."""

    schema_version: FormatVersion = 1
    rows: tuple[Row, ...]
    unmeasured: tuple[Unmeasured, ...] = ()
    attacks: tuple[AttackInfo, ...] = ()
    gate: Gate | None = None

    def attack(self, name: str) -> AttackInfo | None:
        return next((info for info in self.attacks if info.name == name), None)

    def info(self, cell: Cell) -> AttackInfo:
        """Raises KeyError if the cell's attack is not described. A run describes every one."""
        if not (info := self.attack(cell.attack)):
            raise KeyError(cell.attack)
        return info

    def family(self, cell: Cell) -> Family | None:
        info = self.attack(cell.attack)
        return info.family if info else None
