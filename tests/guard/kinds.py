"""The pairs of a store and heads that the tests run on. A name is STORE[+HEADS][ async]."""

import pytest


def on(fixture, *names):
    kinds = [
        pytest.param(name, marks=[pytest.mark.slow] * ("postgres" in name or "redis" in name))
        for name in names
    ]
    return pytest.mark.parametrize(fixture, kinds, indirect=True)


every_saver = on(
    "threads", "sqlite", "sqlite async", "postgres+postgres", "postgres+postgres async"
)
sync_savers = on("threads", "sqlite", "postgres+postgres")
every_session = on("sessions", "sqlite", "redis+postgres")
every_store = on("memories", "sqlite", "sqlite async", "postgres", "postgres+postgres async")
sync_stores = on("memories", "sqlite", "postgres+postgres")
