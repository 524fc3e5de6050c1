"""From a target to a running store. Every command goes this way, so none skips consent."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from memsuite_core.environment.install import prepare_environment
from memsuite_core.errors import UsageError
from memsuite_core.network.consent import require_consent
from memsuite_core.options import Options
from memsuite_core.store.network_launcher import NetworkLauncher
from memsuite_core.store.running import Store, start_store
from memsuite_core.target.target import Target


@contextmanager
def open_target(target: Target, options: Options) -> Iterator[Store]:
    progress = partial(options.progress, target.spec.name)
    remote = None
    if target.spec.url:
        remote = NetworkLauncher(target, *require_consent(target, options.consent))
    try:
        with (
            prepare_environment(
                target, options.version, progress, install=options.install
            ) as ready,
            start_store(target, ready, progress, remote) as store,
        ):
            yield store
    except OSError as error:
        raise UsageError(
            f"{target.spec.name} could not be measured: {error}. If the disk is full, make room "
            "or point TMPDIR elsewhere."
        ) from None
