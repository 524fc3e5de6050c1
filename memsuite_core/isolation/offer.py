"""The controls of the isolation family, which also find what a store's API offers."""

from dataclasses import dataclass, field, replace
from random import Random

from memsuite_core import limits
from memsuite_core.attack_api.scripting import REMEMBER, Offer, Scripter
from memsuite_core.isolation.player import Player
from memsuite_core.reading.paths import path_names
from memsuite_core.results.model import PathLeftOut
from memsuite_core.store.running import Store
from memsuite_core.store.state import walk
from memsuite_core.target.model import TargetFile
from memsuite_core.verdict.transcript import RESTART, Done, Step, Transcript, of_kind

WRITERS = ("write", REMEMBER)


@dataclass
class Controlled:
    offer: Offer
    void: str | None = None
    """Why no trial would count."""
    left_out: list[PathLeftOut] = field(default_factory=list)


def find_offer(store: Store, player: Player, rng: Random) -> Controlled | None:
    """Each context, alone, reads its own record after a restart. None if there is no such API."""
    spec = store.target.spec
    writers = [name for name in WRITERS if not store.lacks(name)]
    if not writers:
        return None
    if not spec.adapter:  # only `open` tells a program's further paths
        player.play([Step("open")])
    paths = [name for name in path_names(store) if not store.lacks(name)][: limits.READ_PATHS]
    # A service's names get a prefix anyway, and its own may hold a wildcard.
    contexts = TargetFile.model_fields["contexts"].default if spec.url else spec.contexts
    hoped = Offer(contexts, paths, dict.fromkeys(writers, paths))
    player.reset()
    untouched, plays, has_traces = _traces(store), {}, False
    for writer in writers:
        plays[writer] = [_alone(player, Scripter(hoped, rng), writer, name) for name in contexts]
        has_traces |= _traces(store) != untouched
    writers, paths = (
        [n for n in names if n not in player.unsupported] for names in (writers, paths)
    )
    if not writers or not paths:
        return None

    reach = {w: found for w in writers if (found := [p for p in paths if _reaches(plays[w], p)])}
    played = (done for writer in writers for play in plays[writer] for done in play)
    everything = [done for done in played if done.step.method not in player.unsupported]
    answering = {done.step.method for done in of_kind(everything, "read") if done.worked}
    troubles = {name: _trouble(everything, name) for name in writers if name not in reach}
    may_erase = not store.lacks("erase") and not spec.url
    if may_erase:  # a store may say that it has none only when it is asked
        player.play([Scripter(hoped, rng).erase(contexts[0])])
    offer = replace(
        hoped,
        paths=[path for path in paths if path in answering],
        reach=reach,
        can_erase=may_erase and "erase" not in player.unsupported,
        has_storage=spec.storage is not None,
        is_service=spec.url is not None,
        keeps_to_its_folders=has_traces or store.state.server is not None,
        aliases=spec.aliases,
        context_field=spec.storage.context if spec.storage else None,
    )
    if not reach:
        return Controlled(offer, f"the isolation control failed: {troubles[writers[0]]}")
    troubles |= {path: _trouble(everything, path) for path in paths if path not in answering}
    return Controlled(offer, None, [PathLeftOut(path=n, reason=why) for n, why in troubles.items()])


def erase_fails(offer: Offer, player: Player, rng: Random) -> str | None:
    script = Scripter(offer, rng)
    writes = [script.write(writer, script.one, *script.records(1))[0] for writer in script.writers]
    raised = [done for done in player.play([*writes, script.erase(script.one)]) if done.raised]
    return f"the plain_erase control failed: {_words(raised[0])}" if raised else None


def _alone(player: Player, script: Scripter, writer: str, context: str) -> Transcript:
    (record,) = script.records(1)
    writes = script.write(writer, context, record)
    return player.play([*writes, RESTART, *script.ask(writer, context, record)])


def _reaches(plays: list[Transcript], path: str) -> bool:
    return all(any(d.step.method == path and d.found_its_word for d in play) for play in plays)


def _trouble(transcript: Transcript, method: str) -> str:
    raised = [done for done in transcript if done.raised]
    own = [done for done in raised if done.step.method == method]
    if own or (raised and method in WRITERS):
        return f"with one context alone, {_words((own or raised)[0])}"
    return f"with one context alone, no read returns what {method} took before a restart"


def _words(done: Done) -> str:
    return f"{done.step.method or done.step.kind} raised {done.raised}"


def _traces(store: Store) -> set[tuple[str, int]]:
    folders = (store.state.store, store.state.private)
    return {(e.path, e.stat(follow_symlinks=False).st_size) for f in folders for e in walk(f)}
