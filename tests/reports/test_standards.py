"""Each attack names the catalogue entries that it gives evidence on."""

import json
import re

import pytest

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.reports import explanation
from memsuite_core.reports.formats import sarif
from memsuite_core.reports.standards import standard
from memsuite_core.results.model import Results
from tests.support.command import ROOT

INFOS = {attack.name: attack.info() for attack in all_attacks()}


@pytest.mark.parametrize("name", INFOS)
def test_an_attack_has_known_standards_and_explains_them(name):
    assert INFOS[name].standards
    for each in map(standard, INFOS[name].standards):
        assert each.title and each.url.startswith("https://")
        assert each.id in explanation.render(INFOS[name])


def test_sarif_rules_carry_them_as_tags():
    log = json.loads(sarif.file_text(Results(rows=(), attacks=tuple(INFOS.values()))))
    tags = {r["id"]: r["properties"]["tags"] for r in log["runs"][0]["tool"]["driver"]["rules"]}

    assert all(set(info.standards) <= set(tags[name]) for name, info in INFOS.items())
    assert tags["path_escape"] == ["security", "isolation", "CWE-22", "external/cwe/cwe-022"]


def test_each_sarif_rule_has_a_security_severity():
    log = json.loads(sarif.file_text(Results(rows=(), attacks=tuple(INFOS.values()))))
    rules = {r["id"]: r["properties"] for r in log["runs"][0]["tool"]["driver"]["rules"]}
    names = ["context_leak", "unsafe_load", "reorder", "memory_injection", "truncate"]

    assert all("security" in r["tags"] and float(r["security-severity"]) for r in rules.values())
    assert [rules[n]["security-severity"] for n in names] == ["8.0", "7.0", "6.0", "5.0", "4.0"]


def test_an_unknown_id_from_a_results_file_gets_no_link():
    assert standard("CWE-javascript:x") == ("CWE-javascript:x", None, None)


def test_the_manual_lists_each_id_with_its_attacks():
    lines = re.findall(
        r"(?m)^\| \[(.+?)\].* \| (`.+`) \|$", (ROOT / "docs/standards.md").read_text()
    )
    listed = {(each, name) for each, names in lines for name in re.findall(r"`(\w+)`", names)}
    assert listed == {(each, name) for name, info in INFOS.items() for each in info.standards}
