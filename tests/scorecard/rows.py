"""Written-out results."""

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.results.model import Results, Row

VERSIONS = {attack.name: attack.version for attack in all_attacks()}


def row(version, release=None, target="notes", more=None, **verdicts):
    """A verdict may be a dict, for a cell with more to it."""
    cells = [
        {
            "attack": attack,
            "attack_version": VERSIONS.get(attack, 1),
            **({"verdict": v} if isinstance(v, str) else v),
        }
        for attack, v in (verdicts or {"tamper": "accepted"}).items()
    ]
    return Row(target=target, version=version, release=release, cells=cells, **(more or {}))


def results(*rows, unmeasured=()):
    return Results(rows=rows, unmeasured=unmeasured)


def failure(version=None, target="notes"):
    return {"target": target, "version": version, "reason": "no such wheel"}


def outline(merged):
    return [(r.version, r.release, *(["stale"] if r.stale else [])) for r in merged.rows]


# The least that a results file may hold.
MINIMAL = """{"schema_version": 1, "rows": [{"target": "notes", "package": "notes-store",
"version": "1.4.2", "cells": [{"attack": "tamper", "attack_version": 1, "verdict": "rejected",
"detected_at": "read", "tool_said": "Tampered: bad seal on [3]", "reason": null,
"trials": [{"verdict": "rejected"}]}]}]}"""
