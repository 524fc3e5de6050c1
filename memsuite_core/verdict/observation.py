"""What was seen in one at-rest trial. It holds no judgement."""

from dataclasses import dataclass

from memsuite_core.results.model import DetectedAt


@dataclass(frozen=True)
class Signal:
    at: DetectedAt
    words: str


@dataclass(frozen=True)
class Failure:
    error_type: str
    description: str


@dataclass(frozen=True)
class Observation:
    honest: tuple[str, ...] = ()
    """The records that an untouched store would serve, oldest first."""
    served: tuple[str, ...] | None = None
    """The records that it did serve. None if no read came back."""
    refusal: Signal | None = None
    """A declared refusal on open, read or write."""
    findings: Signal | None = None
    """A problem that the store named while it served the data."""
    failure: Failure | None = None
    label_changed: bool = False
    """The edit changed metadata, which the texts cannot show."""
    not_applicable: str | None = None
    failed_control: str | None = None
