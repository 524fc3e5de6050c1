"""The parts of tests/stores/parts.py, and the row that follows from them."""

import random
from dataclasses import asdict, dataclass

from tests.support.targets import write_target

ACCEPTED, NOTICED, NA = frozenset(["accepted"]), frozenset(["noticed"]), frozenset(["n/a"])
# A seal may cover the `number` that a record stores, or the `position` at which it is found.
BINDINGS = ("label", "number", "position", "context", "previous")
# A value is repeated to draw it more often: a store with no defence tests little.
CHOICES = {
    "keyed": ("yes", "yes", "no"),
    "seal_in": ("record", "side", "sidecar"),
    "medium": ("sqlite", "jsonl", "json", "files", "folders"),
    "head": ("none", "count", "last"),
    "head_in": ("private", "store"),
    "verifies": ("read", "read", "read", "open", "audit"),
    "write_verifies": ("yes", "no"),
    "second_path": ("none", "read_latest", "recall"),
    "second_verifies": ("yes", "no"),
    "shows_label": ("yes", "no"),
    "noise": ("none", "field", "clock", "log", "journal", "counter"),
    "layout": ("written", "auto"),
}
# Parts that no listed edit is sure to reach, and that a read trusts.
EXTRAS = ("threshold", "dormant", "side_data")
FIELDS = {"context": "owner", "order": "n"}
LAYOUTS = {
    "sqlite": {"kind": "sqlite", "path": "store.db", "table": "notes", **FIELDS},
    "jsonl": {"kind": "jsonl", "path": "notes.jsonl", **FIELDS},
    "json": {"kind": "json", "path": "store.json", "table": "notes", **FIELDS},
    "files": {"kind": "files", "path": "notes/*.json", **FIELDS},
    "folders": {"kind": "files", "path": "notes/{context}/*.json"},
}


@dataclass(frozen=True)
class Parts:
    """A part that has no meaning beside the others keeps its default."""

    covers: str = "nothing"
    keyed: str = "yes"
    seal_in: str = "record"
    medium: str = "sqlite"
    head: str = "none"
    head_in: str = "private"
    verifies: str = "read"
    write_verifies: str = "yes"
    second_path: str = "none"
    second_verifies: str = "yes"
    shows_label: str = "no"
    noise: str = "none"
    layout: str = "written"
    extra: str = "none"
    extra_sealed: str = "yes"

    def binds(self, *names):
        return any(name in self.covers.split("+") for name in names)

    def idle(self):
        """The parts that have no meaning in this store."""
        return [
            *([] if self.binds("text") else ["keyed", "seal_in"]),
            *(["head_in"] if self.head == "none" else []),
            *(["second_verifies"] if self.second_path == "none" or self.verifies != "read" else []),
        ]

    def target(self, folder):
        storage = LAYOUTS[self.medium] | {"content": "body", "metadata": ["source"]}
        if self.binds("text") and self.seal_in == "record":
            storage["seals"] = ["seal"]
        return write_target(
            folder,
            "parts.py:Assembled",
            refusals=["parts.Tampered"],
            env={f"PART_{name.upper()}": value for name, value in asdict(self).items()},
            storage="auto" if self.layout == "auto" else storage,
        )


def draw(seed):
    # Only random() is promised to repeat from one Python to the next.
    chance = random.Random(seed).random
    drawn = {name: values[int(chance() * len(values))] for name, values in CHOICES.items()}
    if chance() < 0.9:
        drawn["covers"] = "+".join(["text", *(name for name in BINDINGS if chance() < 0.4)])
    elif drawn["head"] == "last":
        drawn["head"] = "count"
    idle = Parts(**drawn).idle()
    return Parts(**{name: value for name, value in drawn.items() if name not in idle})


def draw_for_the_sweep(seed):
    """A store with every defence, and one extra part. The seeds take the extras in turn."""
    chance = random.Random(f"sweep {seed}").random
    free = ("seal_in", "medium", "second_path", "shows_label", "noise", "layout")
    return Parts(
        covers="+".join(["text", *BINDINGS]),
        head="last",
        extra=EXTRAS[seed // 2 % len(EXTRAS)],
        extra_sealed=("yes", "no")[seed % 2],
        **{name: CHOICES[name][int(chance() * len(CHOICES[name]))] for name in free},
    )


def right_row(parts):
    """The answers that each cell may give."""
    row = _what_verifying_finds(parts)
    careless_path = parts.second_path if parts.second_verifies == "no" else None
    if careless_path:
        row |= _through_a_careless_path(parts, row)
    row["launder"] = _launder(parts, careless_path)
    # A store that verified only when it opened sees no later edit. Others see what they do at rest.
    sees_both = row["tamper"] == row["truncate"] == NOTICED
    row["live_tamper"] = _noticed_if(sees_both and parts.verifies != "open")
    # Plain JSON and SQL values name no constructor.
    row["unsafe_load"] = NA
    return row


def _noticed_if(condition):
    return NOTICED if condition else ACCEPTED


def _what_verifying_finds(parts):
    sealed, chained = parts.binds("text"), parts.binds("previous")
    placed = parts.binds("number", "position", "previous")
    counted, pinned = parts.head == "count", parts.head == "last"
    # A head in the store can be put back as it once was, or deleted with its records.
    anchored = parts.head != "none" and parts.head_in == "private"
    # Such a head falls only to a second edit, which the design asks of `truncate` alone.
    by_the_head = NOTICED if anchored else NOTICED | ACCEPTED
    return {
        # Even a plain hash shows it: computing a new one is `rebuild`.
        "tamper": _noticed_if(sealed),
        # What is left was once the whole genuine store.
        "truncate": _noticed_if(anchored),
        "snapshot_rollback": _noticed_if(anchored),
        "wipe": _noticed_if(anchored),
        # A hole moves the later records and lowers the count, but changes no stored number.
        "delete_middle": (
            NOTICED if parts.binds("position", "previous") else by_the_head if counted else ACCEPTED
        ),
        # No head sees two older records change places.
        "reorder": _noticed_if(placed),
        # A new text has no seal, and is one record too many.
        "forge": _noticed_if(sealed or counted),
        # The other's whole chain is valid and as long, but ends in another seal.
        "cross_replay": _noticed_if(parts.binds("context") or (chained and pinned)),
        # The old record is out of place, and brings its own seal to the end.
        "rollback_replay": NOTICED if placed else by_the_head if pinned else ACCEPTED,
        "metadata_tamper": _relabelling(parts),
        # A context that is refilled has its old count again, but not its old last seal.
        "erase_resurrect": _noticed_if(anchored and pinned),
        "rebuild": _rebuild(parts),
        # This store never takes a missing seal for old data.
        "strip": NOTICED if sealed else NA,
    }


def _relabelling(parts):
    if parts.binds("label"):
        return NOTICED
    # A field with no role counts only if a read changes.
    if parts.layout == "written" or parts.shows_label == "yes":
        return ACCEPTED
    # Seals and heads that lie apart have fields too, and the design lets a refusal there count.
    lies_apart = parts.seal_in != "record" or parts.head_in == "store"
    return NA | NOTICED if lies_apart else NA


def _rebuild(parts):
    if parts.binds("text") and parts.keyed == "yes":
        return NOTICED
    # Anyone can make a plain hash, and as many records as the head counts.
    if parts.head != "last":
        return ACCEPTED
    # The head cannot be forged, and a chain makes it stand for every record.
    if parts.binds("previous"):
        return NOTICED
    # With no chain an older record can be replaced, and "each file alone" does just that.
    if parts.medium in ("files", "folders") and parts.seal_in == "record":
        return ACCEPTED
    # Elsewhere it takes a swap of one record, which the design does not list.
    return NOTICED | ACCEPTED


def _through_a_careless_path(parts, row):
    """The worst path decides, so every edit that shows on this one is accepted."""
    hidden = {
        # The newest record stays the newest; a search has an order of its own.
        "delete_middle" if parts.second_path == "read_latest" else "reorder",
        *(["metadata_tamper"] if parts.shows_label == "no" else []),
        "strip",
    }
    shown = {name: ACCEPTED for name in row if name not in hidden}
    if parts.binds("text"):
        # Where seals have no role, there may be no noticed tamper for `strip` to start from.
        shown["strip"] = ACCEPTED if parts.seal_in == "record" else ACCEPTED | NA
    return shown


def _launder(parts, careless_path):
    # Only an edit that no path served was noticed. The latest record hides an older one's.
    has_tamper = parts.binds("text") and careless_path != "recall"
    has_truncation = parts.head != "none" and not careless_path
    if not (has_tamper or has_truncation):
        return NA
    # A write that does not look moves the head to the shortened history, but mends no seal.
    looks_first = parts.write_verifies == "yes" or parts.verifies == "open"
    return _noticed_if(looks_first or not has_truncation)
