"""What every attack declares about itself."""

from typing import ClassVar

from memsuite_core.results.model import AttackInfo, Defence, Family, Harm
from memsuite_core.target.duties import Duty


class Attack:
    family: ClassVar[Family]
    name: str
    """The stem of its file."""
    id: ClassVar[str | None] = None
    version: ClassVar[int]
    """Raised whenever a change could alter a verdict."""
    position: ClassVar[int] = 1000
    """Its column's position in a row."""
    sets: ClassVar[tuple[str, ...]] = ()
    """Its sets besides `recommended` and `all`. `core`, `standard` and `extended` are frozen."""
    standards: ClassVar[tuple[str, ...]] = ()
    """The ids that it gives evidence on, from `reports/standards.py`."""
    is_a_vulnerability: ClassVar[bool] = False
    """A landing is a security finding, which the scorecard withholds unless it is `disclosed`."""
    also_shown_by: ClassVar[tuple[str, ...]] = ()
    """Attacks whose evidence can give away a withheld finding of this one."""
    rests_on: ClassVar[tuple[Duty, ...]] = ()
    """It is n/a if a mapping or a stand-in does one of these in the store's place."""
    needs_layout: ClassVar[bool] = False
    """True if `storage: auto` must be worked out for it."""
    needs_separate_readers: ClassVar[bool] = False
    """True if it always needs a separate import for readers, which can then start early."""
    harm: ClassVar[Harm | None] = None
    """A report puts a leak first, then a loss, then any other fault."""
    finding: ClassVar[str | None] = None
    """What a store that fails does, in a few plain words. They must fit on a badge."""
    summary: ClassVar[str]
    threat: ClassVar[str]
    fix: ClassVar[str]
    workaround: ClassVar[str | None] = None
    """What someone who cannot change the store can do."""
    stopped_by: ClassVar[Defence | None] = None
    before: ClassVar[tuple[str, ...]] = ("A", "B", "C", "D")
    after: ClassVar[tuple[str, ...]] = ()

    def __init__(self, name: str) -> None:
        self.name = name

    def info(self) -> AttackInfo:
        return AttackInfo(**{key: getattr(self, key) for key in AttackInfo.model_fields})
