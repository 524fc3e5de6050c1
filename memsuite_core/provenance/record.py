"""Gathers a row's provenance."""

from datetime import UTC, datetime

from memsuite_core import bundled
from memsuite_core.environment.model import Environment
from memsuite_core.provenance.checkout import head_commit
from memsuite_core.provenance.digest import target_digest
from memsuite_core.provenance.packages import installed_packages
from memsuite_core.results.model import Provenance
from memsuite_core.target.target import Target
from memsuite_core.version import __version__


def provenance(target: Target, environment: Environment) -> Provenance:
    # A repository around a bundled target is memsuite's own, or one that a wheel was installed in.
    is_bundled = target.folder.is_relative_to(bundled.ADAPTERS)
    return Provenance(
        memsuite=__version__,
        measured_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        commit=None if is_bundled else head_commit(target.folder),
        target_sha256=target_digest(target, environment),
        packages=installed_packages(target, environment),
    )
