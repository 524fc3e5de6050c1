"""A context is a soul. All souls share one chain, in the library's default file under HOME."""

import json
from pathlib import Path
from typing import Any

import arkhive


def soul(context: str) -> str:
    """The id that the first birth of a plain name is given. The library refuses any other."""
    return f"{context}-ri-001"


def item(block: dict[str, Any]) -> dict[str, Any]:
    labels = {"ts": block["ts"], "action": block["action"]}
    return {"text": json.loads(block["data"])["text"], "labels": labels}


class Blocks:
    def __init__(self, store: Path, private: Path) -> None:
        """The library opens its database anew for each call."""

    def write(self, context: str, text: str) -> None:
        if not arkhive.is_born(soul(context)):
            arkhive.birth(context, {})
        if (reply := arkhive.remember(soul(context), "OBSERVED", {"text": text})).get("refused"):
            raise ValueError(reply["reason"])

    def read(self, context: str) -> list[Any]:
        return [item(block) for block in reversed(arkhive.recall(soul(context), limit=10_000))]

    def audit(self, context: str) -> list[str]:
        report = arkhive.verify()
        return [] if report["tamper_evident"] else [report["verdict"]]
