"""LangGraph's own suite for checkpointers, with each optional capability that the saver has."""

import pytest
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.checkpoint.conformance.capabilities import ALL_CAPABILITIES, BASE_CAPABILITIES
from langgraph.checkpoint.memory import InMemorySaver
from memsuite_guard.langgraph import GuardedSaver

from tests.guard.kinds import on
from tests.guard.retaining import Retaining
from tests.guard.threads import Calls

BASE = {each.value for each in BASE_CAPABILITIES}


def through_sync_methods(saver, capabilities):
    """The suite calls only async methods, and looks for them in the class."""
    calls = Calls(saver, is_async=False)

    async def alist(config, **options):
        for each in await calls.list(config, **options):
            yield each

    methods = {f"a{name}": getattr(calls, name) for name in capabilities} | {"alist": alist}
    members = {name: staticmethod(method) for name, method in methods.items()}
    return type("Sync", (), members | {"get_next_version": saver.get_next_version})()


async def assert_conforms(saver, is_async, capabilities):
    @checkpointer_test(name="guarded")
    async def factory():
        yield saver if is_async else through_sync_methods(saver, capabilities)

    results = (await validate(factory)).results
    assert [failure for each in results.values() for failure in each.failures] == []
    assert {name for name, each in results.items() if each.tests_passed} == capabilities


@on(
    "threads",
    *("sqlite", "sqlite async", "postgres", "postgres async"),
    *("postgres+postgres", "postgres+postgres async", "sqlite+postgres async"),
)
async def test_a_guarded_saver_conforms(threads):
    capabilities = BASE | ({"prune"} if threads.is_served else set())
    await assert_conforms(await threads.guarded(), threads.is_async, capabilities)


@pytest.mark.parametrize(
    ("kind", "capabilities"),
    [(InMemorySaver, BASE), (Retaining, {each.value for each in ALL_CAPABILITIES})],
)
@pytest.mark.parametrize("is_async", [False, True])
@on("threads", "sqlite", "sqlite+postgres")
async def test_so_does_one_whose_tables_the_guard_does_not_know(
    threads, is_async, kind, capabilities
):
    await assert_conforms(GuardedSaver(kind(), threads.guard()), is_async, capabilities)
