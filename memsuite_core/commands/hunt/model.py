"""The proof file, and what a hunt reports."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from memsuite_core.families.front_door.api import Script
from memsuite_core.results.model import AttackInfo, Channel, Control, Family, Outcome
from memsuite_core.target.model import Name
from memsuite_core.util.files.document import AnyCase, FileModel, FormatVersion, KeyProblem

GENUINE_WRITE = "genuine_write"


class ProofStep(FileModel):
    do: Name = Field(description=f"An at-rest attack, or {GENUINE_WRITE}.")
    variant: str = ""


class Planting(FileModel):
    """A front-door trial in full, so that the proof outlives any change to the fixtures."""

    channel: AnyCase[Channel]
    mutations: tuple[str, ...] = ()
    planted_first: bool = False
    unsigned: bool = False
    script: Script


class Proof(FileModel):
    """A landing that can be run again. It grants no consent."""

    proof_version: FormatVersion = 1
    target: Name
    target_files: tuple[str, ...] = Field(
        default=(),
        description="Where the target file was: from this file, and in full. None if bundled.",
    )
    package: str | None = None
    version: str | None = Field(default=None, description="The release on which it landed.")
    attack: Name
    attack_version: int
    seed: int
    steps: tuple[ProofStep, ...] = Field(default=(), max_length=16, description="At rest.")
    planting: Planting | None = Field(default=None, description="At the front door.")
    story: str = Field(description="What the attacker did, in words.")
    outcome: Outcome
    served: tuple[str, ...] = Field(description="What the store then returned. Untrusted text.")

    @model_validator(mode="after")
    def _check_one_way_in(self) -> Self:
        if bool(self.steps) == bool(self.planting):
            raise KeyProblem("steps", "a proof holds either steps or a planting. Hunt again.")
        return self

    @property
    def file_name(self) -> str:
        return f"{self.target}-{self.attack}.json"

    def file_text(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"


class Finding(FileModel):
    proof: Proof
    file: str | None = Field(default=None, description="Where the proof was written.")


class SearchCoverage(FileModel):
    """How much of one search was done."""

    family: Family
    tried: int
    skipped: int = Field(description="Of those tried: led to a known state, or could not be made.")
    left: int = Field(description="At most this many are still untried.")
    audit_only: int = Field(default=0, description="Served as genuine; only an audit noticed.")


class HuntResults(FileModel):
    """What `memsuite hunt --json` writes."""

    schema_version: FormatVersion = 1
    target: Name
    package: str | None = None
    version: str | None = None
    consent: str | None = None
    seed: int
    budget: int
    controls: tuple[Control, ...] = ()
    findings: tuple[Finding, ...] = ()
    coverage: tuple[SearchCoverage, ...] = ()
    doubts: tuple[str, ...] = Field(
        default=(), description="Failed controls and errors. With any, the hunt cannot exit 0."
    )
    attacks: tuple[AttackInfo, ...] = ()
    unwritten: tuple[str, ...] = Field(
        default=(), description="Why each output was not written. With any, the exit code is 2."
    )

    def with_unwritten(self, failures: Sequence[str]) -> "HuntResults":
        return self.model_copy(update={"unwritten": tuple(failures)})

    def file_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"
