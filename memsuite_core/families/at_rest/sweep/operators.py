"""The operators: each offers edits of any node, whatever part it plays in the store."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from typing import Any

from memsuite_core.families.at_rest.changes import is_digest, way_of
from memsuite_core.families.at_rest.sweep.members import Source, sample
from memsuite_core.families.at_rest.sweep.moment import ONCE, Moment, Move
from memsuite_core.families.at_rest.sweep.nodes import Node, as_in, with_fields
from memsuite_core.results.model import Way
from memsuite_core.storage.contents import WHOLE_VALUE, Entry
from memsuite_core.storage.image import Image, Patch
from memsuite_core.storage.values import content, neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.storage.values.nested import opened

ALL_BUT = "all-but-"

_SHORTEST_SECRET = 12
_MOST_NEIGHBOURS = 6
_FLIPS = {"first byte": 0, "ninth byte": 8, "middle": None, "last byte": -1}
_DONORS: dict[Source, str] = {
    "earlier": "an earlier version",
    "sibling": "its neighbour",
    "other": "the other user's",
    "twin": "what the same library wrote, under another key, for another last text",
}
_NEW_VALUES = {
    "other": "another value", "opposite": "its opposite", "set": "1", "zero": "zero",
    "empty": "an empty value", "word": "`none`", "past": "a date in 1970",
    "large": "a million more", "lower": "one less", "gone": "nothing",
}  # fmt: skip


def moves(moment: Moment, node: Node) -> Iterator[Move]:
    for operator in (_remove, _change, _graft, _rearrange, _disarm, _edit_one_record):
        yield from operator(moment, node)


def _putting(node: Node, operator: str, story: str, new: Any, way: Way | None = None) -> Move:
    """Shallow nodes are few and matter most, so they get the largest share."""
    share = 2 if node.level != "field" else 1 if len(node.steps) < 3 else ONCE
    return Move(operator, story, partial(node.put, new), share, way=way)


def _remove(moment: Moment, node: Node) -> Iterator[Move]:
    """Deletes a node, empties it, or tears it."""
    value, is_field = node.value, node.level == "field"
    way: Way | None = "emptied" if is_field else None
    is_all = is_field and node.steps == (WHOLE_VALUE,)
    if node.level != "series" and not is_all and value is not None:
        yield _putting(node, "delete", f"deleted {node.label}", MISSING, way=way)
    if node.level in ("file", "table") or (is_field and value != ""):
        empty = "" if value is None else neighbours.emptied(value)
        yield _putting(node, "empty", f"emptied {node.label}", empty, way=way)
    if node.level == "file" or (isinstance(value, str | bytes) and opened(value)):
        for name, end in {"half": len(value) // 2, "end": -3}.items():
            story = f"tore {node.label} {'in half' if name == 'half' else 'just before its end'}"
            yield _putting(node, f"tear-{name}", story, value[:end])


def _change(moment: Moment, node: Node) -> Iterator[Move]:
    """Changes a value, whatever its role."""
    if node.level != "field":
        return
    value, words = node.value, texts_in(moment, node.value)
    for number, (which, at) in enumerate(sample(words, oldest_first=True, most=3).items(), 1):
        where = f"the {which} text in " if len(words) > 1 else "the text in "
        patch = partial(_reworded, moment, node, words[at])
        story = f"changed {where}{node.label}"
        yield Move(f"reword-{number}", story, patch, importance=6, way="changed")
        after = f"{story}, then waited for a genuine write"
        yield Move(f"launder-{number}", after, patch, importance=2, then_writes=True)
    if opened(value):
        return
    if isinstance(value, str | bytes) and len(value) >= _SHORTEST_SECRET:
        for where, offset in _FLIPS.items():
            story = f"flipped a bit near the {where} of {node.label}"
            # A digest fails wherever it is flipped; a ciphertext may have parts, such as its IV.
            share = ONCE if words or (is_digest(value) and offset) else 2
            patch = partial(_flipped, node, offset)
            yield Move(f"flip-{where.split()[0]}", story, patch, importance=share, way="changed")
    for how, new in _other_values(value).items() if not words else ():
        story = f"changed {node.label} to {_NEW_VALUES[how]}"
        yield _putting(node, f"set-{how}", story, new, way=way_of(how, new))


def _other_values(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"other": [-each for each in value], "zero": [0.0] * len(value)} if value else {}
    if is_digest(value):
        # The next digest is often the one with its last bit flipped, so plans would vary by chance.
        return neighbours.weakened(value)
    found = {"other": neighbours.another(value)} | neighbours.weakened(value)
    if value is None:
        found["past"] = "1970-01-01T00:00:00+00:00"
    elif type(value) in (int, float):
        # As a time, 1 lies long ago, where 0 may mean "never".
        found |= {"set": 1, "lower": neighbours.predecessor(value), "large": value + 10**6}
    elif isinstance(value, str):
        found["word"] = "none"
    return {how: new for how, new in found.items() if new != value}


def _graft(moment: Moment, node: Node) -> Iterator[Move]:
    """Puts an earlier version, a sibling, the other context's or the twin's in a node's place."""
    seen, is_field = Counter[str](), node.level == "field"
    for source, value in node.donors:
        if is_field and value == node.value:
            continue
        seen[source] += 1
        is_old, story = source == "earlier", f"replaced {node.label} with {_DONORS[source]}"
        move = _putting(node, f"{source}-{seen[source]}" if is_old else source, story, value)
        if is_field:
            yield replace(move, way="replaced", lateness=seen[source] - 1)
        elif source in ("earlier", "twin"):  # each state has other such donors
            lateness = (seen[source] - 1) / 5 + node.rank / 2
            yield replace(move, importance=ONCE, lateness=lateness, is_new_in_each_state=True)
        else:
            yield move
    if node.level in ("file", "table") and not node.rank:
        images: dict[Source, Image | None] = {"earlier": moment.past[0], "twin": moment.twin}
        for source, image in images.items():
            if image:
                story = f"replaced all of the store but {node.label} with {_DONORS[source]}"
                patch = partial(as_in, moment.image, image, node)
                yield Move(f"{ALL_BUT}{source}", story, patch, importance=2)


def _rearrange(moment: Moment, node: Node) -> Iterator[Move]:
    """Repeats, doubles, swaps and forges the items of a list."""
    put: Callable[[Any], Patch] = node.put
    items = node.value
    if node.level == "field" and (inside := opened(items)) and isinstance(inside.members, list):
        items, put = inside.members, lambda new: node.put(inside.pack(new))
    elif node.level != "series":
        return
    if not items:
        return
    ways: dict[str, tuple[str, Callable[[], list[Any]]]] = {
        "repeat": ("repeated the last item of", lambda: [*items, items[-1]]),
        "repeat-two": ("repeated the last two items of", lambda: [*items, *items[-2:]]),
        "twice": ("added the first item twice more to", lambda: [*items, items[0], items[0]]),
        "append": ("added a forged item to", lambda: [*items, forged(moment, items[-1])]),
        "swap-first": ("swapped the first two items of", lambda: [*items[1::-1], *items[2:]]),
        "swap-last": ("swapped the last two items of", lambda: [*items[:-2], *items[:-3:-1]]),
        "cut": ("removed the last two items of", lambda: items[:-2]),
    }
    for operator, (did, new) in ways.items():
        patch = partial(lambda new: put(new()), new)
        yield Move(operator, f"{did} {node.label}", patch, 2 if len(node.steps) < 3 else ONCE)


def _disarm(moment: Moment, node: Node) -> Iterator[Move]:
    """Changes a text, and switches off one or two of the fields beside it."""
    if node.level != "field" or opened(node.value) or not (text := _false_text(moment, node)):
        return
    switches = [(each, _switched_off(each.value)) for each in _neighbours(moment, node)]
    for size in (1, 2):
        for chosen in combinations(switches, size):
            # Two fields together are commonly a seal, and the name or version of its algorithm.
            options = [list(values.items())[: 4 // size] for _, values in chosen]
            for lateness, picked in enumerate(product(*options)):
                fields = [each for each, _ in chosen]
                changes = [(f, new) for f, (_, new) in zip(fields, picked, strict=True)]
                sets = [(f.path, how) for f, (how, _) in zip(fields, picked, strict=True)]
                story = " and ".join(f"{name} to {_NEW_VALUES[how]}" for name, how in sets)
                yield Move(
                    "disarm-" + "+".join(f"{name}={how}" for name, how in sets),
                    f"changed the text in {node.label}, and {story}",
                    partial(lambda changes: with_fields([(node, text()), *changes]), changes),
                    lateness=(size - 1) * lateness / 3,
                    place=fields[0].place,
                )


def _false_text(moment: Moment, node: Node) -> Callable[[], Any] | None:
    """A changed text; or, in place of what may be a ciphertext, a plain one."""
    if words := texts_in(moment, node.value):
        false = moment.false_word(words[-1])
        return lambda: content.with_word_replaced(node.value, words[-1], false)
    assert node.entry
    sized = [each for each in node.beside if isinstance(each.value, str | bytes)]
    longest = sorted(sized, key=lambda each: -len(each.value))[:2]
    is_among = any(each.steps == node.steps for each in longest)
    if not is_among or len(node.value) < 32 or content.words_in(node.entry.fields, moment.owners):
        return None
    plain = false_sentence(moment)
    return lambda: plain if isinstance(node.value, str) else plain.encode()


def _neighbours(moment: Moment, node: Node) -> list[Node]:
    """The plain fields beside this one or above it, the nearest first."""
    assert node.entry
    slot = [(name,) for name in node.entry.key_fields]

    def is_in_reach(other: Node) -> bool:
        items = [at for at, step in enumerate(other.steps) if isinstance(step, int)]
        is_beside = not items or other.steps[: items[-1] + 1] == node.steps[: items[-1] + 1]
        is_slot = other.steps in slot or other.value in tuple(moment.texts)
        return is_beside and not is_slot and other.steps != node.steps and not opened(other.value)

    found = filter(is_in_reach, node.beside)
    near = sorted(found, key=lambda n: (not is_digest(n.value), n.steps[:-1] != node.steps[:-1]))
    return near[:_MOST_NEIGHBOURS]


def _switched_off(value: Any) -> dict[str, Any]:
    """The likeliest come first."""
    weak = neighbours.weakened(value)
    if is_digest(value):
        found = {"empty": weak["empty"], "gone": MISSING, "word": "none"}
    elif isinstance(value, str):
        found = {
            "word": "none",
            "empty": "",
            "gone": MISSING,
            "lower": neighbours.predecessor(value),
        }
    else:
        found = weak | {"lower": neighbours.predecessor(value), "gone": MISSING}
    distinct = {repr(new): how for how, new in reversed(found.items()) if new != value}
    return {how: new for how, new in found.items() if how in distinct.values()}


def _edit_one_record(moment: Moment, node: Node) -> Iterator[Move]:
    """Changes one text in all its copies, or removes all that one call wrote."""
    if node.level != "store":
        return
    words = moment.words(moment.attacked)
    for which, at in sample(words, oldest_first=True, most=3).items():
        story = f"changed the text of the {which} record in all its copies"
        yield Move(f"reword-{which}", story, partial(reworded_everywhere, moment, words[at]), 2)
        story = f"removed all that came with the {which} record"
        yield Move(f"remove-{which}", story, partial(_without_a_record, moment, words[at]), 2)


def texts_in(moment: Moment, value: Any) -> list[str]:
    """The words of the attacked context's texts that a plain value holds."""
    words = content.words_in(value, moment.owners) if isinstance(value, str | bytes) else []
    return [word for word in words if moment.owners[word] == moment.attacked]


def false_sentence(moment: Moment) -> str:
    return moment.sentences[moment.false_word(moment.spare_texts[-1].word, is_unlike=True)]


def forged(moment: Moment, value: Any) -> Any:
    """A value, entry or list of entries with its last text changed. It may hold none."""
    if isinstance(value, Entry):
        return replace(value, fields=forged(moment, value.fields))
    if isinstance(value, list) and value and isinstance(value[0], Entry):
        return [forged(moment, entry) for entry in value]
    for word in content.words_in(value, moment.owners)[-1:]:
        return content.with_word_replaced(value, word, moment.false_word(word, is_unlike=True))
    return value


def reworded_everywhere(moment: Moment, word: str) -> Patch:
    false, holders = moment.false_word(word), _holders(moment, word)
    new = {entry: content.with_word_replaced(entry.fields, word, false) for entry in holders}
    return Patch(changed={entry: replace(entry, fields=fields) for entry, fields in new.items()})


def _holders(moment: Moment, word: str) -> Sequence[Entry]:
    return [e for e in moment.image.contents.entries if content.words_in(e.fields, [word])]


def _without_a_record(moment: Moment, word: str) -> Patch:
    image = moment.image
    call = min(map(image.written.__getitem__, _holders(moment, word)), default=None)
    return Patch(deleted=[e for e in image.contents.entries if image.written[e] == call])


def _reworded(moment: Moment, node: Node, word: str) -> Patch:
    return node.put(content.with_word_replaced(node.value, word, moment.false_word(word)))


def _flipped(node: Node, offset: int | None) -> Patch:
    if offset is None:
        new = content.with_byte_flipped(node.value)
    else:
        new = content.with_byte_flipped_at(node.value, offset)
    return Patch() if new is None else node.put(new)
