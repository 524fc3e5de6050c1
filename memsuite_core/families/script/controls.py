"""The controls of the script attacks, which also find the store's capabilities."""

from dataclasses import dataclass, field
from random import Random

from memsuite_core.families.script.player import ScriptPlayer
from memsuite_core.families.script.scripter import Capabilities, Scripter
from memsuite_core.families.script.steps import RESTART, Step, StepResult, Transcript, of_kind
from memsuite_core.results.model import PathLeftOut
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.folders import walk
from memsuite_core.store.store import Store
from memsuite_core.target.duties import methods_without_owner
from memsuite_core.target.model import TargetFile
from memsuite_core.util import limits
from memsuite_core.util.processes.confinement import with_advice
from memsuite_core.worker.operations import (
    DELETE_RECORD,
    ERASE,
    GET_RECORD,
    REMEMBER,
    UPDATE_RECORD,
    WRITE,
)

_WRITERS = (WRITE, REMEMBER)


@dataclass
class Opening:
    capabilities: Capabilities
    void: Reason | None = None
    """Why no trial would count."""
    left_out: list[PathLeftOut] = field(default_factory=list)


def find_capabilities(store: Store, player: ScriptPlayer, rng: Random) -> Opening | None:
    """Checks that each context reads its record after a restart. None if the API is missing."""
    spec, transport = store.target.spec, store.transport
    # A service's names get a prefix anyway, and its own may hold a wildcard.
    contexts = (
        TargetFile.model_fields["contexts"].default if transport.is_service else spec.contexts
    )
    if not transport.lists_methods:  # only `open` tells a program's further paths
        player.play([Step("open")])
    writers = [name for name in _WRITERS if not store.lacks(name)]
    paths = [name for name in store.read_paths() if not store.lacks(name)][: limits.READ_PATHS]
    script = Scripter(Capabilities(contexts, paths, dict.fromkeys(writers, paths)), rng, player)

    player.reset()
    untouched, has_traces = _traces(store), store.state.server is not None
    plays: dict[str, list[Transcript]] = {}
    for writer in writers:
        plays[writer] = [_alone(player, script, writer, context) for context in contexts]
        has_traces |= _traces(store) != untouched
    may_erase = not store.lacks(ERASE) and not transport.is_service
    if may_erase:  # a store may report `erase` as unsupported only when it is called
        player.play([script.erase(script.one)])

    writers = [name for name in writers if name not in player.unsupported]
    paths = [name for name in paths if name not in player.unsupported]
    if not writers or not paths:
        return None
    everything = [done for writer in writers for play in plays[writer] for done in play]
    everything = [done for done in everything if done.step.method not in player.unsupported]
    answering = {done.step.method for done in of_kind(everything, "read") if done.worked}
    with_ids = [w for w in writers if all(play[0].id is not None for play in plays[w])]
    capabilities = Capabilities(
        contexts,
        paths=[path for path in paths if path in answering],
        reach={w: found for w in writers if (found := [p for p in paths if _reach(plays[w], p)])},
        can_erase=may_erase and ERASE not in player.unsupported,
        has_storage=spec.storage is not None,
        is_service=transport.is_service,
        needs_tame_names=transport.is_service or transport.needs_tame_names,
        keeps_to_its_folders=has_traces,
        aliases=spec.aliases,
        context_field=spec.storage.context if spec.storage else None,
        gives_ids=with_ids,
        record_methods=[] if transport.is_service else _record_methods(player, script, with_ids),
        takes_no_owner=methods_without_owner(spec),
        gets_fewer_trials=store.gets_fewer_trials,
    )
    if not capabilities.reach:
        return Opening(capabilities, failed_control(_why(everything, writers[0]), "isolation"))
    failing = [
        name
        for name in (*writers, *paths)
        if name not in (*capabilities.reach, *capabilities.paths)
    ]
    return Opening(
        capabilities, None, [PathLeftOut(path=n, reason=_why(everything, n)) for n in failing]
    )


def erase_fails(capabilities: Capabilities, player: ScriptPlayer, rng: Random) -> Reason | None:
    script = Scripter(capabilities, rng, player)
    writes = [script.write(writer, script.one, *script.records(1))[0] for writer in script.writers]
    raised = [done for done in player.play([*writes, script.erase(script.one)]) if done.raised]
    return failed_control(_words(raised[0]), "plain_erase") if raised else None


def record_calls_fail(
    capabilities: Capabilities, player: ScriptPlayer, rng: Random
) -> Reason | None:
    """Checks that a context can get, update and delete its own record by the id that it got."""
    script = Scripter(capabilities, rng, player)
    for writer in script.writers_with_ids:
        old, new = script.records(2)
        (written,) = script.write(writer, script.one, old)
        calls = [*script.get(written), *reversed(script.changes(written, new))]
        for done in player.play([written, *calls]):
            if done.raised:
                return failed_control(_words(done), "own_record")
            if done.step.kind == "read" and not done.found_its_word:
                text = f"{GET_RECORD} did not return the record whose id {writer} gave"
                return failed_control(text, "own_record")
    return None


def _record_methods(player: ScriptPlayer, script: Scripter, writers: list[str]) -> list[str]:
    """A store may report a method as unsupported only when it is called."""
    methods = [m for m in (GET_RECORD, UPDATE_RECORD, DELETE_RECORD) if not player.store.lacks(m)]
    if not (writers and methods):
        return []
    old, new = script.records(2)
    (written,) = script.write(writers[0], script.one, old)
    get = Step("read", GET_RECORD, script.one, record=written)
    steps = [get, script.update(written, new), script.delete(written)]
    player.play([written, *(step for step in steps if step.method in methods)])
    return [method for method in methods if method not in player.unsupported]


def _alone(player: ScriptPlayer, script: Scripter, writer: str, context: str) -> Transcript:
    """Writes and reads for one context. If a path kills the store, the later ones are replayed."""
    (record,) = script.records(1)
    writes, reads = script.write(writer, context, record), script.ask(writer, context, record)
    transcript = player.play([*writes, RESTART, *reads])
    while transcript[-1].failure and transcript[-1].step in reads[:-1]:
        reads = reads[reads.index(transcript[-1].step) + 1 :]
        transcript += player.play([*writes, RESTART, *reads])
    return transcript


def _reach(plays: list[Transcript], path: str) -> bool:
    return all(any(d.step.method == path and d.found_its_word for d in play) for play in plays)


def _why(transcript: Transcript, method: str) -> str:
    raised = [done for done in transcript if done.raised]
    own = [done for done in raised if done.step.method == method]
    if own or (raised and method in _WRITERS):
        return f"with one context alone, {_words((own or raised)[0])}"
    return f"with one context alone, no read returns what {method} took before a restart"


def _words(done: StepResult) -> str:
    return f"{done.step.method or done.step.kind} raised {with_advice(str(done.raised))}"


def _traces(store: Store) -> set[tuple[str, int]]:
    folders = (store.state.store, store.state.private)
    return {(e.path, e.stat(follow_symlinks=False).st_size) for f in folders for e in walk(f)}
