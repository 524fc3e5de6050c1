"""Shares the sweep's budget evenly among the operators, the kinds of node and the states."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from memsuite_core.families.at_rest.sweep import operators
from memsuite_core.families.at_rest.sweep.history import ERASED, GROWN, SMALL, History
from memsuite_core.families.at_rest.sweep.members import Census
from memsuite_core.families.at_rest.sweep.moment import ROUNDS, Moment, Move
from memsuite_core.families.at_rest.sweep.nodes import Level, Node, Tree
from memsuite_core.families.at_rest.sweep.planting import Additions
from memsuite_core.storage.image import Patch

_LONGEST_USUAL_VALUE = 900
_STATE_COSTS = {SMALL: 0, GROWN: 0.5}
_COST_OF_ANOTHER_STATE, _COST_OF_A_RANK = 2, 1.2


@dataclass(eq=False)
class Edit:
    variant: str
    moment: Moment
    node: Node
    move: Move
    round: float = 0

    @property
    def depth(self) -> int:
        return get_args(Level).index(self.node.level) + len(self.node.steps)

    @property
    def kind(self) -> str:
        """Its operator, without the number of the version or text that it takes."""
        return self.move.operator.removeprefix(operators.ALL_BUT).rstrip("0123456789-")

    @property
    def place(self) -> str:
        return self.move.place or self.node.place

    def patch(self) -> Patch:
        """An empty one if the new value does not fit the format in which it is stored."""
        try:
            return self.move.patch()
        except (ValueError, TypeError, OverflowError):
            return Patch()


class Schedule:
    def __init__(self, history: History, moments: Sequence[Moment]) -> None:
        self.edits: list[Edit] = []
        """Every edit of the sampled nodes, in the order in which they are due."""
        self.obstacle: str | None = None
        self._moments = moments
        census = Census(history)
        for moment in moments:
            nodes = list(Tree(census, moment).nodes())
            additions = Additions(census, moment, nodes, moments[0])
            offers = [(node, move) for node in nodes for move in operators.moves(moment, node)]
            offers += additions.offers(is_traced=moment.name in (SMALL, GROWN, ERASED))
            self.edits += (_named(moment, node, move) for node, move in offers)
            self.obstacle = self.obstacle or additions.obstacle
        self._take_turns()
        self.edits.sort(key=lambda edit: (edit.round // 0.5, edit.depth))

    @property
    def possible(self) -> int:
        """A node that was not sampled counts as offering as many edits as one that was."""
        return round(sum(edit.node.stands_for for edit in self.edits))

    def due(self) -> Iterator[Edit]:
        """The edits within the budget, without those that do nothing or nothing new."""
        done: set[Hashable] = set()
        for edit in (edit for edit in self.edits if edit.round < ROUNDS):
            fingerprint = edit.patch().fingerprint(edit.moment.image)
            effect = edit.moment, fingerprint, edit.move.then_writes
            if fingerprint is not None and effect not in done:
                done.add(effect)
                yield edit

    def smaller_than(self, edit: Edit) -> Iterator[Edit]:
        """The same operator in an earlier state, or on a node inside this one. Smallest first."""
        states = self._moments
        # All of the store but one part is as large as the store.
        is_whole = edit.node.level == "store" or edit.move.operator.startswith(operators.ALL_BUT)
        outer, depth = ("", 0) if is_whole else (edit.node.place.rstrip("*"), edit.depth)

        def size(each: Edit) -> tuple[int, int]:
            return states.index(each.moment), -each.depth

        def is_inside(each: Edit) -> bool:
            is_there = not each.node.rank or each.node.which[:1] == edit.node.which[:1]
            is_a_part = each.node.level != "field" or edit.node.level == "field"
            is_within = each.depth >= depth and each.node.place.startswith(outer)
            return is_there and is_a_part and is_within and operators.ALL_BUT not in each.variant

        alike = (each for each in self.edits if each.kind == edit.kind and each is not edit)
        for each in sorted(filter(is_inside, alike), key=size):
            is_smaller = size(each) < (states.index(edit.moment), -depth)
            if is_smaller and each.patch().fingerprint(each.moment.image) is not None:
                yield each

    def _take_turns(self) -> None:
        """The edits of one operator on one kind of node wait in a queue of their own."""
        queues = defaultdict(list)
        for edit in self.edits:
            node, state = edit.node, edit.moment.name * edit.move.is_new_in_each_state
            queues[node.level, node.kind, _form(node), edit.move.operator, state].append(edit)
        for queue in queues.values():
            for turn, edit in enumerate(sorted(queue, key=_cost)):
                edit.round = turn / edit.move.importance + edit.move.lateness


def _form(node: Node) -> Hashable:
    """A store may treat a field in another way once it is set, is long, or has its flag raised."""
    if node.level != "field":
        return None
    is_sized = isinstance(node.value, str | bytes)
    is_flag = type(node.value) in (bool, int) and node.value == 1
    return type(node.value).__name__, is_flag, is_sized and len(node.value) > _LONGEST_USUAL_VALUE


def _cost(edit: Edit) -> float:
    state = _STATE_COSTS.get(edit.moment.name, _COST_OF_ANOTHER_STATE)
    return state + _COST_OF_A_RANK * edit.node.rank


def _named(moment: Moment, node: Node, move: Move) -> Edit:
    """A proof file holds the name, so it leaves out what differs from run to run."""
    which = ".".join(filter(None, node.which)).replace(" ", "-")
    stem = name = f"{move.operator}:{node.level}:{node.place}{'#' * bool(which)}{which}"
    number = 1
    while f"{name}@{moment.name}" in moment.moves:
        name = f"{stem}~{(number := number + 1)}"
    moment.moves[variant := f"{name}@{moment.name}"] = move
    return Edit(variant, moment, node, move)
