"""The outcome of upkeep over many scopes, where the trouble of one must not stop the rest."""

from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from memsuite_guard.errors import Tampered, Unchecked


class Report(NamedTuple):
    done: list[str]
    refused: list[Tampered | Unchecked]

    @property
    def unchecked(self) -> list[Unchecked]:
        return [each for each in self.refused if isinstance(each, Unchecked)]

    @classmethod
    async def of(
        cls, kind: str, names: Iterable[str], work: Callable[[str], Awaitable[object]]
    ) -> "Report":
        """If ordinary errors stop every scope, as when the store is down, it raises the first."""
        report, errors = cls([], []), []
        for name in names:
            try:
                await work(name)
            except Tampered as alarm:
                report.refused.append(alarm.with_traceback(None))  # Its frames hold the records.
            except Exception as error:
                errors.append(error)
                report.refused.append(Unchecked(name, kind, type(error).__name__))
                report.refused[-1].__cause__ = error
            else:
                report.done.append(name)
        if errors and not report.done and len(errors) == len(report.refused):
            raise errors[0]
        return report
