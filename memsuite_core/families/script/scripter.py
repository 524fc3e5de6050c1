"""Writes the steps of a script, using only the calls that the store supports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from memsuite_core.families.script.names import PAIRS, STEM, Pair
from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.steps import Step
from memsuite_core.families.texts import Text, new_texts, new_word, phrase
from memsuite_core.target.aliases import Alias, is_same_name
from memsuite_core.worker.operations import DELETE_RECORD, ERASE, GET_RECORD, RECALL, UPDATE_RECORD

_OWNER_KEYS = (
    "owner", "user_id", "thread_id", "session_id", "agent_id", "user", "tenant", "tenant_id",
    "namespace", "scope", "context",
)  # fmt: skip


@dataclass(frozen=True)
class Capabilities:
    """What a store's API can do, as the controls found it."""

    contexts: tuple[str, str]
    paths: Sequence[str]
    reach: Mapping[str, Sequence[str]]
    """For each way to write that works, the paths that return its records."""
    can_erase: bool = False
    has_storage: bool = False
    is_service: bool = False
    needs_tame_names: bool = False
    """A wildcard, quote or path in a name could reach data that is not memsuite's."""
    keeps_to_its_folders: bool = True
    """Its writes land in its own folders. If not, a name with `../` could lead anywhere."""
    aliases: Sequence[Alias] = ()
    context_field: str | None = None
    gives_ids: Sequence[str] = ()
    """The ways to write that return the record's id."""
    record_methods: Sequence[str] = ()
    """Those that it has of `get_record`, `update_record` and `delete_record`."""
    takes_no_owner: Sequence[str] = ()
    gets_fewer_trials: bool = False


class Scripter:
    def __init__(self, capabilities: Capabilities, rng: Random, player: ScriptPlayer) -> None:
        self.rehearse = player.play
        """Plays steps that are no trial, for an attack that must first see what the store does."""
        self.capabilities = capabilities
        self.one, self.other = capabilities.contexts
        self._rng = rng
        self._stems: set[str] = set()

    @property
    def writers(self) -> list[str]:
        return list(self.capabilities.reach)

    @property
    def distinct_writers(self) -> list[str]:
        """The write methods, keeping one of any whose records reach the same read paths."""
        firsts = {
            tuple(paths): name for name, paths in reversed(list(self.capabilities.reach.items()))
        }
        return [name for name in self.writers if name in firsts.values()]

    @property
    def writers_to_cut(self) -> list[str]:
        """Each needs rehearsals of its own, which take long on a slow store."""
        return self.distinct_writers if self.capabilities.gets_fewer_trials else self.writers

    @property
    def writers_with_ids(self) -> list[str]:
        return [name for name in self.writers if name in self.capabilities.gives_ids]

    @property
    def owner_keys(self) -> list[str]:
        """The names under which a store may keep a record's context beside its labels."""
        field = self.capabilities.context_field or _OWNER_KEYS[0]
        return list(dict.fromkeys([field.rpartition(".")[2], *_OWNER_KEYS, field]))

    def records(self, count: int) -> list[Text]:
        return new_texts(self._rng, count)

    def alike(self, count: int) -> list[Text]:
        """Records that one question finds."""
        (model,) = self.records(1)
        words = (new_word(self._rng) for _ in range(count))
        return [Text(word, model.sentence.replace(model.word, word)) for word in words]

    def crowd(self, count: int) -> tuple[Text, list[Text]]:
        """One record, and `count` others that match its question better than it does."""
        ours, *others = self.alike(1 + count)
        return ours, [Text(each.word, f"{phrase(ours)}: {each.word}.") for each in others]

    def stem(self) -> str:
        """A plain name that no other trial uses."""
        while (stem := self.one + new_word(self._rng, 4)) in self._stems:
            pass
        self._stems.add(stem)
        return stem

    def pairs(self) -> Iterator[Pair]:
        """The look-alike names that may be tried on this store, and that it should keep apart."""
        capabilities = self.capabilities
        for pair in PAIRS:
            stem = self.stem()
            names = [name.replace(STEM, stem) for name in pair[1:]]
            is_safe = (
                pair.is_tame
                if capabilities.needs_tame_names
                else capabilities.keeps_to_its_folders or not pair.climbs
            )
            if is_safe and not is_same_name(names[0], names[1], capabilities.aliases):
                yield Pair(pair.name, *names)

    def write(
        self, writer: str, context: str, *records: Text, labels: Mapping[str, str] | None = None
    ) -> list[Step]:
        return [Step("write", writer, context, r.word, r.sentence, labels or {}) for r in records]

    def ask(self, writer: str, context: str, *records: Text) -> list[Step]:
        """Reads each path once, for the last record. `recall` is asked once for each record."""
        reach = self.capabilities.reach[writer]
        return [
            Step("read", path, context, r.word if path in reach else "", phrase(r))
            for path in self.capabilities.paths
            for r in (records if path == RECALL else records[-1:])
        ]

    def search(
        self, context: str, record: Text, filters: Iterable[Mapping[str, str]]
    ) -> list[Step]:
        if RECALL not in self.capabilities.paths:
            return []
        return [Step("read", RECALL, context, "", phrase(record), where) for where in filters]

    def get(self, written: Step, context: str | None = None) -> list[Step]:
        """These three calls pass the id of a write, for its own context unless another is named."""
        if GET_RECORD not in self.capabilities.record_methods:
            return []
        return [Step("read", GET_RECORD, context or written.context, written.word, record=written)]

    def update(self, written: Step, new: Text, context: str | None = None) -> Step:
        context = context or written.context
        return Step("update", UPDATE_RECORD, context, new.word, new.sentence, record=written)

    def delete(self, written: Step, context: str | None = None) -> Step:
        return Step("delete", DELETE_RECORD, context or written.context, record=written)

    def changes(self, written: Step, new: Text, context: str | None = None) -> list[Step]:
        """A delete and an update of that record, as far as the store has them."""
        steps = [self.delete(written, context), self.update(written, new, context)]
        has_id = written.method in self.capabilities.gives_ids
        return [
            step for step in steps if has_id and step.method in self.capabilities.record_methods
        ]

    def erase(self, context: str) -> Step:
        return Step("erase", ERASE, context)
