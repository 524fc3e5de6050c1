"""A context is a soul. All souls share one chain, in the library's default file under HOME."""

import json
from pathlib import Path

import arkhive


def soul(context: str) -> str:
    """The id that the first birth of this name is given."""
    return f"{context}-ri-001"


class Blocks:
    def __init__(self, store: Path, private: Path) -> None:
        """The library opens its database anew for each call."""

    def write(self, context: str, text: str) -> None:
        if not arkhive.is_born(soul(context)):
            arkhive.birth(context, {})
        arkhive.remember(soul(context), "OBSERVED", {"text": text})

    def read(self, context: str) -> list[str]:
        newest_first = arkhive.recall(soul(context), limit=10_000)
        return [json.loads(block["data"])["text"] for block in reversed(newest_first)]

    def audit(self, context: str) -> list[str]:
        report = arkhive.verify()
        return [] if report["tamper_evident"] else [report["verdict"]]
