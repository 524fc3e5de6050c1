"""LangGraph's BaseStore, sync and async, over guarded namespaces."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchOp,
    validate_op_namespace,
)

from memsuite_guard.guard import Guard
from memsuite_guard.langgraph.store import upkeep
from memsuite_guard.langgraph.store.answers import Answers
from memsuite_guard.langgraph.store.backends import backend_of
from memsuite_guard.langgraph.store.expiry import take_over_sweeps
from memsuite_guard.langgraph.store.items import Items
from memsuite_guard.langgraph.store.namespace import Inner
from memsuite_guard.langgraph.store.queues import Queues
from memsuite_guard.report import Report
from memsuite_guard.waiting import run_blocking

Namespace = str | tuple[str, ...]
"""Its labels, or those joined by dots."""

_PASSED_ON = (
    *("setup", "index_config", "embeddings"),
    *("sweep_ttl", "start_ttl_sweeper", "stop_ttl_sweeper"),
)


class GuardedStore(BaseStore):
    """Takes `inner` over: its deserializer and its sweeps now go through the guard.

    `store` tells apart several stores that share one guard's heads.
    """

    def __init__(self, inner: BaseStore, guard: Guard, *, store: str = "") -> None:
        self._backend = backend_of(inner)
        self.store = inner
        self.supports_ttl = self._backend.has_ttl
        self._guard = guard
        self._blocking = Inner(self._backend, store, blocking=True)
        awaiting = Inner(self._backend, store, blocking=False)
        self._answers = Answers(guard, self._blocking)
        self._queues = Queues(Answers(guard, awaiting).batch, self._backend.is_async)
        if self.supports_ttl:
            take_over_sweeps(inner, guard, store, is_async=self._backend.is_async)

    def __getattr__(self, name: str) -> Any:
        """Passes on the attributes that return no item. An async store's methods stay async."""
        if name in _PASSED_ON:
            return getattr(self.store, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @property
    def ttl_config(self) -> Any:  # type: ignore[override]
        return self.store.ttl_config

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return run_blocking(self._answers.batch(self._fixed(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._queues.run(self._fixed(ops))

    def verify(self, *namespaces: Namespace) -> Report:
        """Reads exactly these namespaces whole, or all of them."""
        return run_blocking(self._each(namespaces, upkeep.verify))

    def reseal(self, *namespaces: Namespace) -> Report:
        """Verifies, and moves the seals to the first key."""
        return run_blocking(self._each(namespaces, partial(upkeep.verify, reseal=True)))

    def accept_restore(self, *namespaces: Namespace) -> Report:
        """Forgets the items that a restored backup lacks. What it has must still verify."""
        self._refuse_if_async()
        return run_blocking(self._each(namespaces, upkeep.accept_restore))

    def adopt(self, *namespaces: Namespace) -> Report:
        """Trusts the store as it stands: once for all that has no seal, or anew for these."""
        self._refuse_if_async()
        each = partial(self._each, namespaces, partial(upkeep.adopt, replace=bool(namespaces)))
        return run_blocking(
            each() if namespaces else self._guard.adopt_once("namespace", self._blocking.name, each)
        )

    def _fixed(self, ops: Iterable[Op]) -> list[Op]:
        """Copies each value before any wait, since the caller may go on to change it."""
        fixed: list[Op] = []
        for op in ops:
            if not isinstance(op, GetOp | PutOp | SearchOp | ListNamespacesOp):
                raise ValueError(f"Unknown operation type: {type(op)}")
            validate_op_namespace(op)
            if isinstance(op, GetOp | PutOp):
                op = op._replace(namespace=tuple(op.namespace), key=str(op.key))
            elif isinstance(op, SearchOp):
                op = op._replace(namespace_prefix=tuple(op.namespace_prefix))
            if isinstance(op, PutOp) and op.value is not None:
                ttl = op.ttl if self.supports_ttl else None
                op = op._replace(value=self._backend.fixed(op.value), ttl=ttl)
            fixed.append(op)
        return fixed

    async def _each(
        self, namespaces: Iterable[Namespace], work: Callable[[Items, str], Awaitable[None]]
    ) -> Report:
        return await self._guard.each(
            "namespace",
            self._blocking.name,
            [name if isinstance(name, str) else ".".join(name) for name in namespaces],
            partial(upkeep.stored_namespaces, self._blocking),
            partial(work, Items(self._guard, self._blocking)),
            blocking=True,
        )

    def _refuse_if_async(self) -> None:
        if self._backend.is_async:
            raise TypeError(
                f"This needs a sync store, not a {type(self.store).__name__}. "
                "For an async store's database, use the command memsuite-guard."
            )
