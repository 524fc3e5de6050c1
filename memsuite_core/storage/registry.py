"""Finds a driver by its kind. Each is imported only when it is used."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from memsuite_core.running.session import Session
from memsuite_core.storage.interface import Driver
from memsuite_core.target.layout import Layout


@dataclass(frozen=True)
class Site:
    """All that a driver may reach."""

    folder: Path
    url: str | None = None
    """The throwaway server."""
    custom_session: Callable[[], AbstractContextManager[Session]] | None = None
    """A worker with the target's own driver open."""


def new_driver(layout: Layout, site: Site) -> Driver:
    module = import_module(f"memsuite_core.storage.drivers.{layout.kind}")
    driver: Driver = module.DRIVER(layout, site)
    return driver
