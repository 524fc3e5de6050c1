"""What a report format is. The Action's outer job reads this, so it loads no library."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memsuite_core.results.model import Results


@dataclass(frozen=True)
class ReportFormat:
    title: str
    file_text: Callable[["Results"], str]
