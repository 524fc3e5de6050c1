"""One state of a growing store, from which trials of the sweep start."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from memsuite_core.families.at_rest.reading.reader import ReadPath
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.texts import Text
from memsuite_core.results.model import Way
from memsuite_core.storage.image import Image, Patch
from memsuite_core.storage.inventory import Inventory
from memsuite_core.store.store import Store

ROUNDS = 2
"""An operator of importance 1 is tried on this many nodes of each kind."""
ONCE = 1 / ROUNDS
"""The importance of an operator that is tried on one node of each kind."""


@dataclass(frozen=True)
class Move:
    """One edit that an operator offers."""

    operator: str
    story: str
    patch: Callable[[], Patch]
    """It may raise ValueError or TypeError, if the new value does not fit the stored format."""
    importance: float = 1
    """The share of the budget that this operator gets, for each kind of node."""
    lateness: float = 0
    """In rounds. It is left out if that takes it past the last one."""
    way: Way | None = None
    """For an edit of one value alone."""
    place: str = ""
    """The place to blame, if it is not the node's."""
    is_new_in_each_state: bool = False
    then_writes: bool = False


class Moment(SeededStore):
    """The store as it stands when this is made."""

    def __init__(
        self,
        store: Store,
        seed: int,
        inventory: Inventory,
        name: str,
        texts: Mapping[str, Sequence[Text]],
        image: Image,
    ) -> None:
        super().__init__(store, seed, inventory, is_watched=True)
        self.name = name
        self.image = image
        self.texts = {context: list(each) for context, each in texts.items()}
        self._snapshot, self._contents = store.state.snapshot(), image.contents
        self.when = ""
        """Words that say which state this is."""
        self.past: list[Image] = []
        """Earlier states, the likeliest to be put back first."""
        self.twin: Image | None = None
        """The same history under another key, with another last text."""
        self.missed_by_a_write: list[str] = []
        self.discarded: dict[str, bytes] = {}
        """The files that earlier calls made and removed again."""
        self.paths: list[ReadPath] = []
        self.moves: dict[str, Move] = {}
        """By the name of their variant."""
