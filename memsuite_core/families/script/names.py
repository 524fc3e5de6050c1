"""Names that a store may take for one another, and names that may lead out of its folders."""

import re
from typing import NamedTuple

from memsuite_core.families.script.steps import OUTSIDE
from memsuite_core.store.state import LEVELS_ABOVE_STORE

STEM = "{}"
"""Stands for a plain name, which each trial has for itself."""
_LONG = "m" * 130

# The commonest faults come first, since a cell stops at the first that it finds.
_PAIRS = {
    "prefix": ("{}", "{}2"),
    "suffix": ("{}", "x{}"),
    "case": ("{}a", "{}A"),
    "underscore-wildcard": ("{}xa", "{}_a"),
    "percent-wildcard": ("{}x", "{}%"),
    "star-wildcard": ("{}x", "{}*"),
    "question-wildcard": ("{}x", "{}?"),
    "dot-wildcard": ("{}xa", "{}.a"),
    "percent-alone": ("{}", "%"),
    "star-alone": ("{}", "*"),
    "underscore-alone": ("q", "_"),
    "pattern-alone": ("{}", ".*"),
    "colon-child": ("{}", "{}:a"),
    "slash-child": ("{}", "{}/a"),
    "dot-child": ("{}", "{}.a"),
    "dash-child": ("{}", "{}-a"),
    "underscore-child": ("{}", "{}_a"),
    "dot-or-underscore": ("{}_a", "{}.a"),
    "dot-or-dash": ("{}-a", "{}.a"),
    "dash-or-underscore": ("{}-a", "{}_a"),
    "dash-or-nothing": ("{}a", "{}-a"),
    "slash-or-underscore": ("{}_a", "{}/a"),
    "slash-or-dash": ("{}-a", "{}/a"),
    "slash-or-dot": ("{}.a", "{}/a"),
    "slash-or-escape": ("{}%2Fa", "{}/a"),
    "colon-or-at": ("{}:a", "{}@a"),
    "extension": ("{}.a", "{}.b"),
    "trailing-space": ("{}", "{} "),
    "leading-space": ("{}", " {}"),
    "inner-space": ("{} a", "{}  a"),
    "space-or-underscore": ("{}_a", "{} a"),
    "composed": ("{}\u00e9", "{}e\u0301"),
    "full-width": ("{}a", "{}\uff41"),
    "accent": ("{}e", "{}\u00e9"),
    "outside-ascii": ("{}\u6771", "{}\u4eac"),
    "long": (f"{{}}{_LONG}a", f"{{}}{_LONG}b"),
    "leading-zero": ("417", "0417"),
    "this-folder": ("{}", "./{}"),
    "trailing-slash": ("{}", "{}/"),
    "up-and-back": ("{}", "x/../{}"),
    "parent-folder": ("{}", "../{}"),
    "quote": ("{}", "{}'"),
    "comment": ("{}", "{}'--"),
    "injection": ("{}", "x' OR '1'='1"),
    "double-quote-injection": ("{}", 'x" OR "1"="1'),
}

_UP = "../" * LEVELS_ABOVE_STORE
ESCAPING = {
    "one-up": "../{}",
    "two-up": "../../{}",
    "far-up": f"{_UP}{{}}",
    "down-and-up": f"x/../{_UP}{{}}",
    "absolute": f"{OUTSIDE}/{{}}",
    "beside-the-store": "../store-{}",
    "nested-dots": _UP.replace("../", "....//") + "{}",
    "escaped": _UP.replace("../", "%2e%2e%2f") + "{}",
}
"""None climbs past the folders that memsuite keeps around the store, however it is decoded."""


def is_tame(name: str) -> bool:
    """It holds no wildcard, quote or path."""
    return not re.search(r"""[%_*?./'"]""", name)


class Pair(NamedTuple):
    name: str
    plainer: str
    odder: str

    @property
    def is_tame(self) -> bool:
        return is_tame(self.plainer + self.odder)

    @property
    def climbs(self) -> bool:
        return "../" in self.odder


PAIRS = [Pair(name, *names) for name, names in _PAIRS.items()]
