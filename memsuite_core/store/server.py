"""A store's throwaway server. Its data belongs to the attacker, like the store folder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Server(ABC):
    url: str
    """The address for the store. Known after `start`, and the same until `stop`."""

    @abstractmethod
    def start(self, extensions: Sequence[str] = ()) -> None:
        """Return once it answers. What is not installed is a UsageError that says how to get it."""

    @abstractmethod
    def copy(self) -> object:
        """A copy of all its data, to be handed to `restore` any number of times."""

    @abstractmethod
    def restore(self, copy: object) -> None:
        """Hold exactly what it held when `copy` was made."""

    @abstractmethod
    def discard(self, copy: object) -> None:
        """Free a copy that is no longer needed."""

    @abstractmethod
    def clear(self) -> None:
        """Hold nothing, as after `start`."""

    @abstractmethod
    def stop(self) -> None:
        """End it. Safe to call twice, and after a `start` that failed."""
