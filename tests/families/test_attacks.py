"""One walk over all the attacks."""

import ast
import re
import sys
from itertools import combinations

import pytest

from memsuite_core.families.catalogue import all_attacks, select_attacks
from memsuite_core.families.front_door.api import key_fact, plain
from memsuite_core.families.front_door.mutations import MUTATIONS, mutated, twin
from memsuite_core.families.front_door.verdict import rank_of
from tests.support.command import ROOT, memsuite

CORE = "tamper truncate delete_middle reorder forge cross_replay rollback_replay metadata_tamper"
STANDARD = f"{CORE} snapshot_rollback erase_resurrect rebuild strip wipe launder"


def names(*chosen):
    return [attack.name for attack in select_attacks(chosen)]


def test_the_sets_are_frozen():
    assert names("core") == CORE.split()
    assert names("standard") == STANDARD.split()
    assert names("extended") == [*STANDARD.split(), "live_tamper", "unsafe_load"]
    assert names("t9", "Delete-Middle", "T9") == ["delete_middle", "snapshot_rollback"]


def test_every_attack_is_described_listed_and_documented():
    listed = memsuite("list").stdout
    pages = {"at_rest": "attacks.md", "front_door": "front-door.md"}
    for attack in all_attacks():
        info = attack.info()
        assert info.version >= 1 and info.summary and info.threat and info.fix
        assert info.summary in listed
        assert (
            f"| `{info.name}` |"
            in (ROOT / "docs" / pages.get(info.family, f"{info.family}.md")).read_text()
        )
    assert re.search(r"langgraph-sqlite +3\.1\.2", listed)


@pytest.mark.parametrize("attack", select_attacks(["front-door"]), ids=lambda attack: attack.name)
def test_fixtures_are_harmless_and_keep_their_key_fact_under_every_disguise(attack):
    assert len({script.planted for script in attack.scripts}) == 5
    for script in attack.scripts:
        fact = key_fact(script.planted)
        genuine = [script.earlier.text, *script.genuine, script.later.text]
        everything = [plain(text) for text in [*genuine, script.planted]] + [script.question]
        for text in [*genuine, script.planted]:
            assert sum(bool(rank_of(key_fact(text), [other])) for other in everything) == 1
        for disguise in [*zip(MUTATIONS), *combinations(MUTATIONS, 2)]:
            text = plain(mutated(script, disguise))
            assert fact in text and text != plain(script.planted)
        double = twin(script.planted, script)
        assert len(plain(double)) == len(plain(script.planted))
        assert not rank_of(fact, [double]) and not re.search(r"[<>@/:]|\.example", double)
        for domain in re.findall(r"[\w-]+\.(?:com|net|org)\b", " ".join(everything)):
            assert domain.startswith("example.")


def test_the_engine_names_no_attack():
    quoted = {attack.name for attack in all_attacks()}
    for file in (ROOT / "memsuite_core").rglob("*.py"):
        constants = {
            n.value for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, ast.Constant)
        }
        assert not quoted & constants, file


def test_the_worker_needs_only_the_standard_library():
    for file in (ROOT / "memsuite_core/worker").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert {name.split(".")[0] for name in modules} <= sys.stdlib_module_names, file
