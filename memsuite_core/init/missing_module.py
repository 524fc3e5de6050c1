"""Advice for a store that lacks a module: the `--install` flags that would bring it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from memsuite_core.init import project
from memsuite_core.init.draft import Draft
from memsuite_core.install.install import prepare_environment
from memsuite_core.install.requirements import parse, same_package
from memsuite_core.util.errors import UsageError

_NOT_FOUND = re.compile(r"No module named '([\w.]+)'")
_AFFIXES = re.compile(r"^(?:python-|py)|-(?:python|py|binary|cpu|sdk|client)$")
_ENTRY = re.compile(r"(?P<start>(?:-e\s+)?[^\[]+?)(?:\[(?P<extras>[^\]]*)\])?")
_NOT_FOR_ONE_FEATURE = re.compile(r"dev(elop(ment)?)?|test(s|ing)?|docs?|lint|ci|all|full")
_MOST_NAMED = 12


def named_in(error: UsageError) -> str | None:
    """The module that Python did not find, whether on import or in a later call."""
    return found[1] if (found := _NOT_FOUND.search(str(error))) else None


def advice(draft: Draft, module: str) -> str:
    """Names every flag, since one `--install` replaces all that init would have guessed."""
    install = list(draft.target().spec.install or ())
    top = module.partition(".")[0]
    if members := project.holding(draft.folder, top, install):
        choices = " or ".join(_flags([*install, member]) for member in members)
        return f"A project of this checkout has {top}. Run init with {choices}"
    installed = _installed(draft) if install else []
    own = {
        entry: each
        for entry in install
        for each in installed
        if same_package(each.name, project.name_in(draft.folder, entry) or "")
    }
    for entry, distribution in own.items():
        if extra := _smallest_extra_with(distribution, module):
            flags = _flags([_with_extra(e, extra) if e == entry else e for e in install])
            return f"The extra '{extra}' of {distribution.name} has it. Run init with {flags}"
    # A module's name alone may belong to a stranger's distribution, so another must vouch for it.
    known = (each.name for d in installed for each in _requirements(d) if _provides(each, module))
    if name := next(known, None):
        return f"Run init with {_flags([*install, name])}"
    extras = [f"{d.name}[{extra}]" for d in own.values() for extra in _extras(d)][:_MOST_NAMED]
    flags = _flags([*install, "NAME"])
    maybe = f" It may also come with an extra, such as {', '.join(extras)}." if extras else ""
    return f"Run init with {flags}, where NAME is the distribution that has {top}.{maybe}"


def _installed(draft: Draft) -> list[metadata.Distribution]:
    try:
        with prepare_environment(draft.target(), None, lambda _: None, may_build=False) as ready:
            return list(metadata.distributions(path=list(map(str, ready.site_folders))))
    except UsageError:
        return []


def _extras(distribution: metadata.Distribution) -> list[str]:
    offered = distribution.metadata.get_all("Provides-Extra") or []
    return [extra for extra in offered if not _NOT_FOR_ONE_FEATURE.fullmatch(extra)]


def _requirements(distribution: metadata.Distribution) -> Iterator[Requirement]:
    return filter(None, map(parse, distribution.requires or ()))


def _smallest_extra_with(distribution: metadata.Distribution, module: str) -> str | None:
    def is_added_by(extra: str, requirement: Requirement) -> bool:
        marker = requirement.marker
        return bool(marker and marker.evaluate({"extra": extra}) > marker.evaluate({"extra": ""}))

    added = {
        extra: [each for each in _requirements(distribution) if is_added_by(extra, each)]
        for extra in _extras(distribution)
    }
    fitting = (extra for extra in added if any(_provides(each, module) for each in added[extra]))
    return min(fitting, key=lambda extra: len(added[extra]), default=None)


def _provides(requirement: Requirement, module: str) -> bool:
    """Goes by the names, since nothing lists the modules of what is not installed."""
    name = canonicalize_name(requirement.name)
    spellings = {canonicalize_name(each) for each in (module, module.partition(".")[0])}
    return bool(spellings & {name, _AFFIXES.sub("", name)})


def _with_extra(entry: str, extra: str) -> str:
    if requirement := parse(entry):
        requirement.extras.add(extra)
        return str(requirement)
    parts = _ENTRY.fullmatch(entry)
    if not parts:
        return entry
    return f"{parts['start']}[{','.join(filter(None, [parts['extras'], extra]))}]"


def _flags(entries: Sequence[str]) -> str:
    return " ".join(
        f"--install{'=' if e.startswith('-') else ' '}{shlex.quote(e)}" for e in entries
    )
