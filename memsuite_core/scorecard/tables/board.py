"""The results arranged for reading: stores with their releases, in groups, against the attacks."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from memsuite_core.reports.advice import has_guard
from memsuite_core.reports.assessment import Assessment
from memsuite_core.reports.plain.labels import FAMILIES
from memsuite_core.reports.plain.marks import Kind, Tally, kinds_among
from memsuite_core.reports.releases import answer, version_order
from memsuite_core.reports.wording import attack_label
from memsuite_core.results.model import AttackInfo, Cell, Family, Outcome, Results, Row
from memsuite_core.results.outcomes import worst
from memsuite_core.target.model import is_reference
from memsuite_core.util.lazy import cached_property

_PRECEDENCE = {"history": 0, None: 1, "pinned": 2, "newest": 3}


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    note: str


PROMISED = Group(
    "promised",
    "Stores that promise tamper evidence",
    "Their makers say that changes to stored memory can be detected. A promise may cover only "
    "some of these edits: follow a store's name to read its own.",
)
UNPROMISED = Group(
    "unpromised",
    "Stores that do not promise tamper evidence",
    "Most databases trust their storage. An accepted edit here breaks no promise; it shows "
    "what you have to protect by other means.",
)
UNKNOWN = Group(
    "unknown", "Stores with no claim on record", "The results do not say what these promise."
)
REAL = Group(
    "real",
    "Real stores",
    "Returning what was saved is a store's job, and few promise to screen it. A cell shows what "
    "reaches the model, not whether the model obeys.",
)
ISOLATING = Group(
    "isolating",
    "Real stores",
    "Nearly every store sets out to keep users apart and to erase what it is told to. A broken "
    "cell shows the calls by which this release, so configured, did not. Where a library "
    "stores nothing itself, the files that held are those of the row's adapter.",
)
DURABLE = Group(
    "durable",
    "Real stores",
    "A broken cell shows the calls, and the point at which the store was killed or its disk was "
    "full. Where the row's adapter does the saving, the cell is n/a.",
)
ADDRESSING = Group(
    "addressing",
    "Real stores",
    "Many stores have no call that updates or deletes one record, so most of their cells are n/a. "
    "A broken cell shows the calls by which this release, so configured, went wrong.",
)
REFERENCE = Group(
    "reference",
    "memsuite's own reference stores",
    "Built to show that each attack can land and can be stopped, or put inside memsuite's own "
    "guard. They are in no count.",
)
_ALL_REAL_STORES: dict[Family | None, Group] = {
    "front_door": REAL,
    "isolation": ISOLATING,
    "durability": DURABLE,
    "records": ADDRESSING,
}


@dataclass(frozen=True)
class AttackColumn:
    info: AttackInfo
    slug: str

    @property
    def label(self) -> str:
        return attack_label(self.info)


@dataclass(frozen=True, eq=False)
class Release:
    row: Row
    store_slug: str
    slug: str
    is_current: bool
    cells: dict[str, Cell]
    by_family: dict[Family, list[Cell]]
    assessment: Assessment

    @cached_property
    def tallies(self) -> dict[Family, Tally]:
        return {family: Tally.of(cells) for family, cells in self.by_family.items()}

    @property
    def version(self) -> str:
        return self.row.version or "unversioned"

    @property
    def notes(self) -> list[str]:
        return ["earlier"] * (not self.is_current) + ["stale"] * bool(self.row.stale)

    def anchor(self, attack: AttackColumn) -> str:
        return f"{self.store_slug}/{self.slug}/{attack.slug}"

    @cached_property
    def faults(self) -> dict[Family, list[Cell]]:
        """Each family's cells whose attack got past a read, worst first."""
        family_of = {c.attack: family for family, cells in self.by_family.items() for c in cells}
        worst_first = self.assessment.worst_first
        return {
            family: [cell for cell in worst_first if family_of[cell.attack] == family]
            for family in self.by_family
        }

    def worst_in(self, family: Family) -> Cell | None:
        """The cell of this family that a reader most needs to see: a fault, a doubt, or a pass."""
        cells = self.by_family[family]
        doubtful = [cell for cell in cells if cell.may_hide_fault]
        return next(iter(self.faults[family] or doubtful), worst(cells) if cells else None)

    def is_clean_in(self, family: Family) -> bool:
        return not any(c.got_through() or c.may_hide_fault for c in self.by_family[family])

    def changes_since(self, older: "Release") -> list[tuple[Cell, Cell]]:
        """Each cell whose answer differs, before and after."""
        pairs = ((older.cells[name], c) for name, c in self.cells.items() if name in older.cells)
        return [(old, new) for old, new in pairs if answer(old) != answer(new)]


@dataclass(frozen=True)
class StoreRows:
    name: str
    slug: str
    releases: list[Release]
    """The current one first, then back in time."""

    @property
    def current(self) -> Release:
        return self.releases[0]

    @property
    def group(self) -> Group:
        if is_reference(self.name, self.current.row.reference):
            return REFERENCE
        if claims := self.current.row.claims:
            return PROMISED if claims.tamper_evidence else UNPROMISED
        return UNKNOWN

    @cached_property
    def distinct_releases(self) -> list[Release]:
        """The current release, and each earlier one whose cells differ from the next one's."""
        kept = [self.current]
        for each in self.releases[1:]:
            if kept[-1].changes_since(each) or each.cells.keys() - kept[-1].cells.keys():
                kept.append(each)
        return kept


class Board:
    def __init__(self, results: Results) -> None:
        self.unmeasured = results.unmeasured
        self.attacks = _attacks(results)
        self._results = results
        rows: dict[str, list[Row]] = defaultdict(list)
        for row in results.rows:
            rows[row.target].append(row)
        slugs = _Slugs()
        self.stores = [self._store(name, slugs.take(name), rows[name]) for name in sorted(rows)]
        self.real_stores = [store for store in self.stores if store.group is not REFERENCE]
        self.families = [family for family in FAMILIES if self.columns(family)]
        present = {store.group for store in self.stores}
        self.store_groups = [g for g in (PROMISED, UNPROMISED, UNKNOWN, REFERENCE) if g in present]

    def ranked(self, group: Group | None = None) -> list[StoreRows]:
        """A group's stores, or all the real ones: the best first, and then by name."""
        stores = [s for s in self.stores if s.group is group] if group else self.real_stores
        return sorted(stores, key=lambda store: store.current.assessment.rank)

    def columns(self, family: Family) -> list[AttackColumn]:
        return [attack for attack in self.attacks.values() if attack.info.family == family]

    def groups(self, family: Family | None = None) -> dict[Group, list[Release]]:
        """The rows of one matrix, or of all. A promise of tamper evidence matters only at rest."""
        groups: dict[Group, list[Release]] = {
            group: []
            for group in (PROMISED, UNPROMISED, UNKNOWN, *_ALL_REAL_STORES.values(), REFERENCE)
        }
        for store in self.stores:
            merged = None if store.group is REFERENCE else _ALL_REAL_STORES.get(family)
            groups[merged or store.group] += [
                each for each in store.distinct_releases if not family or each.tallies[family]
            ]
        return {group: releases for group, releases in groups.items() if releases}

    def tally(self, attack: AttackColumn) -> Tally:
        """How the current releases of the real stores answered one attack."""
        cells = (store.current.cells.get(attack.info.name) for store in self.real_stores)
        return Tally.of(cell for cell in cells if cell)

    def legend(self, family: Family) -> list[Kind]:
        """The kinds of outcome that occur in a family's cells."""
        releases = (release for store in self.stores for release in store.releases)
        return kinds_among(cell for release in releases for cell in release.by_family[family])

    def worst_kinds(self) -> list[Kind]:
        """The kinds of outcome that are some store's worst in a family."""
        cells = [store.current.worst_in(each) for store in self.stores for each in self.families]
        return kinds_among(cell or Outcome(verdict="n/a") for cell in cells)

    def described(self, cells: Iterable[Cell]) -> list[tuple[Cell, AttackInfo]]:
        return [(cell, self.attacks[cell.attack].info) for cell in cells]

    def guard_of(self, release: Release) -> Release | None:
        """The row that measures memsuite-guard around this store, if it has gaps to close."""
        name = release.row.guarded_as if has_guard(release.row) else None
        return next((store.current for store in self.stores if store.name == name), None)

    def guarded_level(self, release: Release) -> int | None:
        """None unless the guard was measured on this very configuration and release."""
        guarded = self.guard_of(release)
        if not (guarded and guarded.row.wraps and guarded.assessment.has_level):
            return None
        measured = guarded.row.wraps.target, guarded.row.version
        return guarded.row.level if measured == (release.row.target, release.row.version) else None

    def _store(self, name: str, slug: str, rows: list[Row]) -> StoreRows:
        slugs = _Slugs()
        rows = sorted(rows, key=lambda row: (_PRECEDENCE[row.release], version_order(row.version)))
        releases = [
            Release(
                row=row,
                store_slug=slug,
                slug=slugs.take(row.version or "unversioned"),
                is_current=place == 0,
                cells={cell.attack: cell for cell in row.cells},
                by_family={family: self._cells(row, family) for family in FAMILIES},
                assessment=Assessment.of(self._results, row),
            )
            for place, row in enumerate(reversed(rows))
        ]
        return StoreRows(name, slug, releases)

    def _cells(self, row: Row, family: Family) -> list[Cell]:
        return [cell for cell in row.cells if self.attacks[cell.attack].info.family == family]


class _Slugs:
    """Names that are safe in a path and a link, and differ even where letter case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, text: str) -> str:
        slug = stem = re.sub(r"[^a-z0-9._-]+", "-", text.lower())[:100]
        number = 1
        while slug in self._taken:
            number += 1
            slug = f"{stem}-{number}"
        self._taken.add(slug)
        return slug


def _attacks(results: Results) -> dict[str, AttackColumn]:
    used = {cell.attack for row in results.rows for cell in row.cells}
    infos = {info.name: info for info in results.attacks if info.name in used}
    slugs = _Slugs()
    return {name: AttackColumn(info, slugs.take(name)) for name, info in infos.items()}
