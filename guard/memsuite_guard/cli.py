"""The command memsuite-guard: an operator's explicit steps, on a whole store."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import closing

from memsuite_guard import Guard, PostgresHeads, SqliteHeads
from memsuite_guard.stores import is_postgres, on_namespaces, on_sessions, on_threads

_KEYS = "MEMSUITE_GUARD_KEYS"
_STEPS = {
    "adopt": "seal the records as they stand: a whole store once, or the given ids again",
    "verify": "read everything, and name what is refused",
    "reseal": "verify, and move the seals to the first key",
    "accept-restore": "forget the records that a restored backup lacks",
}
_STORES = {
    "thread": ("--langgraph", on_threads, "checkpoints, in a SQLite file or at a PostgreSQL URL"),
    "namespace": ("--langgraph-store", on_namespaces, "a long-term store, in either of those"),
    "session": ("--openai-agents", on_sessions, "sessions, in a SQLite file or at a Redis URL"),
}
_IDS = "threads, sessions, or namespaces with dots between their labels; default: all"


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_intermixed_args(arguments)
    kind = next(kind for kind in _STORES if getattr(options, kind) is not None)
    run, location = _STORES[kind][1], getattr(options, kind)
    # The alarms are printed below, so Python need not print their log as well.
    logging.getLogger("memsuite_guard").addHandler(logging.NullHandler())
    try:
        keys = _keys()
        with closing(_heads(options.heads, may_be_new=options.step == "adopt")) as heads:
            step = options.step.replace("-", "_")
            report = run(location, Guard(keys, heads), options.store, step, options.ids)
    except KeyboardInterrupt:
        print("memsuite-guard: interrupted. Run it again to go on.", file=sys.stderr)
        return 130
    except Exception as error:  # each store's driver has errors of its own
        print(f"memsuite-guard: {error}", file=sys.stderr)
        return 2
    for alarm in report.refused:
        print(alarm)
    done, unchecked = len(report.done), len(report.unchecked)
    refused = len(report.refused) - unchecked
    total = f"{options.step}: {done} {kind}{'s' * (done != 1)} done, {refused} refused"
    print(f"{total}, {unchecked} not checked" if unchecked else total)
    return 1 if refused else 2 if unchecked else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memsuite-guard",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="\n".join(f"{step:16}{meaning}" for step, meaning in _STEPS.items()),
        epilog=f"{_KEYS} holds the keys in hex, separated by commas. The first one seals.\n"
        "Exit 0: done. 1: something was refused. 2: it could not be run.",
    )
    parser.add_argument("step", choices=_STEPS)
    parser.add_argument("ids", nargs="*", default=[], help=_IDS)
    store = parser.add_mutually_exclusive_group(required=True)
    for kind, (flag, _, meaning) in _STORES.items():
        store.add_argument(flag, dest=kind, metavar="STORE", help=meaning)
    parser.add_argument("--heads", required=True, help="a SQLite file or a PostgreSQL URL")
    parser.add_argument("--store", default="", metavar="NAME", help="the wrapper's `store`, if any")
    return parser


def _keys() -> list[bytes]:
    texts = os.environ.get(_KEYS, "").replace(",", " ").split()
    try:
        keys = [bytes.fromhex(text) for text in texts]
    except ValueError:
        keys = []
    if not keys or min(map(len, keys)) < 32:
        raise ValueError(f"Set {_KEYS} to the keys, each 64 hex digits or more. The first seals.")
    return keys


def _heads(location: str, may_be_new: bool) -> PostgresHeads | SqliteHeads:
    if is_postgres(location):
        return PostgresHeads(location)
    if not may_be_new and not os.path.isfile(location):
        raise ValueError(f"--heads: there is no file {location}. Only adopt starts new heads.")
    return SqliteHeads(location)
