"""One walk over the bundled targets, each of which a vendor may copy."""

import ast
import re
from statistics import median

import pytest

from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.install.requirements import pinned_version
from tests.support.command import ROOT

THIRD_PARTY = [
    name
    for name in bundled_names()
    if not (name.startswith("reference-") or load_target(name).spec.reference)
]
WITH_ADAPTER = [name for name in THIRD_PARTY if not load_target(name).spec.mcp]
ENGINE = ROOT / "memsuite_core"


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def adapter_file(target):
    if target.spec.adapter:
        return target.locate(target.spec.adapter)[0]
    (script,) = (path for word in target.spec.command if (path := target.folder / word).is_file())
    return script


def names_of(target):
    """Its name, its package and, unless that is an everyday word, the first word of its name."""
    names = {target.spec.name, target.spec.package, target.spec.name.partition("-")[0]}
    # The engine is built on pydantic, and speaks MCP and OpenAI's API.
    return names - {"agent", "basic", "mcp", "memory", "openai", "pydantic"}


def test_every_folder_is_a_target():
    folders = {path.name for path in (ROOT / "adapters").iterdir() if path.is_dir()}
    assert folders == set(bundled_names())


@pytest.mark.parametrize("name", bundled_names())
def test_target_is_named_described_and_sourced(name):
    spec = load_target(name).spec

    assert spec.name == name
    assert spec.description
    assert spec.claims and spec.claims.text and spec.claims.source


@pytest.mark.parametrize("name", bundled_names())
def test_adapter_imports_nothing_from_the_suite(name):
    for file in load_target(name).folder.rglob("*.py"):
        assert not {"memsuite", "memsuite_core", "attacks"} & set(imported_packages(file)), file


@pytest.mark.parametrize("name", THIRD_PARTY)
def test_package_is_pinned(name):
    target = load_target(name)
    spec, pin = target.spec, pinned_version(target)

    assert spec.package and pin and pin[0].isdigit()
    by_install = any(entry.endswith(f"=={pin}") for entry in spec.install or ())
    assert by_install or "{version}" in str(spec.setup)


def test_a_store_that_has_a_guard_names_a_row_of_the_same_package():
    specs = {name: load_target(name).spec for name in bundled_names()}
    pairs = [
        (spec, specs[spec.guarded_as]) for spec in map(specs.get, THIRD_PARTY) if spec.guarded_as
    ]

    assert {guarded.name for _, guarded in pairs} == {n for n in specs if n.endswith("-guarded")}
    for bare, guarded in pairs:
        assert (guarded.package, guarded.reference) == (bare.package, True)


def test_an_mcp_server_has_no_file_but_its_target():
    servers = set(THIRD_PARTY) - set(WITH_ADAPTER)

    assert {"basic-memory", "chroma-mcp", "mcp-memory", "mempalace", "memory-bank-mcp"} <= servers
    for name in servers:
        assert [file.name for file in load_target(name).folder.iterdir()] == ["memsuite.yml"]


def test_the_median_adapter_is_under_50_lines():
    files = {adapter_file(load_target(name)) for name in WITH_ADAPTER}
    assert median(len(file.read_text().splitlines()) for file in files) < 50


def test_the_engine_names_no_store():
    names = {each for name in THIRD_PARTY for each in names_of(load_target(name))}
    spellings = (re.escape(name).replace(r"\-", "[-_]?") for name in names)
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(spellings)})(?![a-z])", re.IGNORECASE)
    files = [file for file in ENGINE.rglob("*") if file.is_file() and file.suffix != ".pyc"]

    assert files
    mentions = {
        str(file.relative_to(ROOT)): found
        for file in files
        if (found := pattern.findall(file.read_text(errors="replace")))
    }
    assert mentions == {}
