"""From a target to a running store."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial

from memsuite_core.install.install import prepare_environment
from memsuite_core.storage.kinds import SERVER_KINDS
from memsuite_core.store.store import TRANSPORTS, Store, start_store
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import Options

Opener = Callable[[Target, Options], AbstractContextManager[Store]]


@contextmanager
def open_target(target: Target, options: Options, may_build: bool = True) -> Iterator[Store]:
    progress = partial(options.progress, target.spec.name)
    new_server = SERVER_KINDS[target.server_kind].new if target.server_kind else None
    try:
        with (
            prepare_environment(
                target, options.version, progress, install=options.install, may_build=may_build
            ) as ready,
            start_store(target, ready, progress, new_server, options.consent) as store,
        ):
            yield store
    except OSError as error:
        raise UsageError(
            f"{target.spec.name} could not be measured: {error}. If the disk is full, make room "
            "or point TMPDIR elsewhere."
        ) from None


@contextmanager
def started_early(first: Target, options: Options) -> Iterator[Opener]:
    """Starts the first store now, if it needs no install, no server and no consent.

    Yields a function like `open_target`, which hands over that store when asked for it.
    """
    with ExitStack() as running:
        started = []
        if not (first.server_kind or TRANSPORTS[first.spec.transport].is_service):
            with suppress(UsageError):  # `open_target` will build it, or say what is wrong
                started.append(running.enter_context(open_target(first, options, may_build=False)))

        @contextmanager
        def opener(target: Target, options: Options) -> Iterator[Store]:
            if target is first and started:
                with running.pop_all():
                    yield started.pop()
            else:
                with open_target(target, options) as store:
                    yield store

        yield opener
