"""The ways in which a call to a store can end without a result."""

from memsuite_core.results.reasons import Failure
from memsuite_core.util.processes.confinement import with_advice
from memsuite_core.util.words import quote

_LOST_CONTACT = ("Timeout", "Exit", "BadReply", "Connection")


class StoreSignal(Exception):
    verb = "answered"
    lost_contact = False
    """The store gave no answer that makes sense, so it cannot be asked again."""

    def __init__(self, words: object, operation: str = "") -> None:
        super().__init__()
        self.words = quote(words)
        self.operation = operation

    def __str__(self) -> str:
        return f"{self.operation} {self.verb}: {self.words}"


class Refused(StoreSignal):
    """A declared refusal: the only exception that counts as a detection."""

    verb = "was refused"


class Failed(StoreSignal):
    """An undeclared exception, an exit, a time-out or a reply that makes no sense."""

    verb = "failed"
    is_declared = False
    """The target lists it under `refusals`, but the adapter raised it, not the installed code."""

    def __init__(
        self, error_type: str, words: object, operation: str = "", error_class: str | None = None
    ) -> None:
        super().__init__(words, operation)
        self.error_type = quote(error_type)
        self.error_class = error_class
        """For an exception in a Python adapter: the name by which `refusals` would declare it."""
        self.lost_contact = error_type in _LOST_CONTACT and not error_class

    def __str__(self) -> str:
        return with_advice(super().__str__())

    def as_failure(self) -> Failure:
        return Failure(self.error_type, str(self), "adapter_refused" if self.is_declared else None)


class Unsupported(Failed):
    """The store has no such operation. Where the operation is required, that is a failure."""

    verb = "is not supported"

    def __init__(self, words: object, operation: str = "") -> None:
        super().__init__("Unsupported", words, operation)
