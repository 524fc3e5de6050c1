"""Findings, and what `withhold` names, stay out of all that is published, and of nothing else."""

import json
import re

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.commands.withholding import withheld
from memsuite_core.families.ladder import with_levels
from memsuite_core.reports.formats.json import SCORECARD, read_results
from memsuite_core.results.model import Row
from memsuite_core.target.model import TargetFile
from tests.families.isolation.targets import target as isolation_target
from tests.scorecard import diary
from tests.support import scorecards as s
from tests.support.command import ROOT, check, memsuite
from tests.support.targets import notes_target


def spec(**keys):
    return TargetFile(**{"name": "small", "adapter": "a.py:A"} | keys)


@pytest.mark.slow
def test_check_measures_it_and_the_scorecard_and_its_pages_keep_it_back(tmp_path):
    target = notes_target(tmp_path / "vendor", "flawed.py:SwitchInAJsonFile", withhold="strip")
    assert check(target, "--attacks", "strip").verdicts == {"strip": "accepted"}

    run = memsuite("scorecard", target, cwd=tmp_path)
    assert memsuite("render", cwd=tmp_path).status == 0

    assert run.status == 0
    assert "3 withheld" in run.stdout and "accepted" not in run.stdout
    assert '"attack": "strip",\n     "verdict": "withheld"' in (tmp_path / SCORECARD).read_text()
    assert "withheld" in (tmp_path / "docs/site/stores/small.html").read_text()
    published = [*tmp_path.glob("docs/**/*.*"), tmp_path / SCORECARD, tmp_path / "README.md"]
    for file in published:
        assert not re.search("disarm:|did no harm|exposed", file.read_text()), file


def test_a_misspelt_attack_is_refused_since_it_would_be_published(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:Open", withhold=["stirp"]))

    assert run.status == 2
    assert "withhold: there is no attack 'stirp'. Did you mean 'strip'?" in run.stderr


def test_a_withheld_isolation_cell_loses_its_calls_and_the_row_keeps_its_coverage():
    row = Row.model_validate(check("reference-leaky", "--attacks", "tamper,path_escape").row)

    published = withheld(row, spec(withhold=("path_escape",)))

    assert "../" in row.model_dump_json() and "../" not in published.model_dump_json()
    assert published.coverage == row.coverage != ()


def test_the_level_does_not_give_a_withheld_verdict_away():
    for strip in (s.REJECTED, s.AUDIT, s.SERVED):
        (row,) = s.model(s.ladder("a", strip=strip)).rows

        published = withheld(with_levels(row), spec(withhold=("strip",)))

        assert (published.level, published.audit_level) == (0, 0)


BROKEN, EXECUTED = {"verdict": "broken"}, {"verdict": "accepted", "effect": "executed"}
PROMISE = {"claims": {"tamper_evidence": True, "covers": ["tamper"]}}


@pytest.mark.parametrize(
    ("attack", "outcome", "keys", "is_withheld"),
    [
        ("context_leak", BROKEN, {}, True),
        ("path_escape", BROKEN, {}, True),
        ("unsafe_load", EXECUTED, {}, True),
        ("tamper", s.SERVED, PROMISE, True),
        ("forge", s.SERVED, PROMISE, False),
        ("tamper", s.AUDIT, PROMISE, False),
        ("erase_residue", BROKEN, {}, False),
        ("context_leak", {"verdict": "held"}, {}, False),
        ("context_leak", BROKEN, {"reference": True}, False),
        ("context_leak", BROKEN, {"name": "reference-small"}, False),
        ("context_leak", BROKEN, {"disclosed": {"context_leak": "issue 1"}}, False),
        ("context_leak", BROKEN, {"disclosed": {"context_leak@2": "issue 1"}}, False),
        ("context_leak", BROKEN, {"disclosed": {"context_leak@1": "issue 1"}}, True),
        ("path_escape", BROKEN, {"disclosed": {"context_leak": "issue 1"}}, True),
        ("tamper", s.SERVED, {"disclosed": {"tamper": "issue 1"}, "withhold": "tamper"}, True),
    ],
)
def test_what_is_withheld_unasked(attack, outcome, keys, is_withheld):
    cell = {"attack": attack, "attack_version": 1, **outcome}
    row = Row.model_validate({"target": "small", "version": "2", "cells": [cell]})

    (published,) = withheld(row, spec(**keys)).cells

    assert published.verdict == ("withheld" if is_withheld else outcome["verdict"])
    assert published.disclosed == ("issue 1" if "disclosed" in keys and not is_withheld else None)


def test_an_extending_target_discloses_nothing_of_its_own_accord(tmp_path):
    base = notes_target(tmp_path / "base", "ladder.py:Open", disclosed={"core@1": "issue 1"})
    (tmp_path / "memsuite.yml").write_text("extends: base")

    assert len(load_target(base).spec.disclosed) == 8
    assert load_target(tmp_path).spec.disclosed == {}


@pytest.mark.slow
def test_no_other_cell_shows_the_names_of_a_withheld_leak(tmp_path):
    target, attacks = isolation_target(tmp_path, "FoldsCase"), "context_leak,erase_spill,front-door"

    plain = check(target, "--attacks", attacks, "--fail-on", "none")
    public = check(target, "--attacks", attacks, "--fail-on", "none", "--withhold")

    assert public.verdicts == plain.verdicts | {"context_leak": "withheld"}
    assert [plain.verdicts[name] for name in ("context_leak", "erase_spill")] == ["broken"] * 2
    assert re.search(":case|Orchard", str(plain.results))
    for name in ("erase_spill", "cross_session_bleed"):
        assert (public.cells[name]["trials"], public.cells[name]["calls"]) == ([], None)
    assert "alpha" not in public.stdout
    assert public.status == 0


def test_a_withheld_cell_is_no_pass(tmp_path):
    run = check(isolation_target(tmp_path, "FoldsCase"), "--attacks", "context_leak", "--withhold")

    assert run.stdout.splitlines()[-1] == "No pass (exit 3): 1 cell withheld."
    assert run.status == 3


@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline", "--keep"])
def test_what_would_show_a_withheld_cell_is_refused(flag, tmp_path):
    run = check("reference-naive", "--withhold", flag, tmp_path / "file")

    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert "--withhold: a baseline or --keep would show" in run.stderr


@pytest.mark.slow
def test_merging_a_check_into_the_scorecard_publishes_no_finding(tmp_path):
    pinned = {
        row.target: row for row in read_results(ROOT / SCORECARD).rows if row.release == "pinned"
    }
    leaks = [
        {
            "target": name,
            "version": pinned[name].version,
            "cells": [
                {"attack": "context_leak", "attack_version": 1, "reason": "canary", **BROKEN}
            ],
        }
        for name in ("agno", "mem0-qdrant")
    ]
    (tmp_path / "check.json").write_text(json.dumps({"schema_version": 1, "rows": leaks}))

    run = memsuite("merge", ROOT / SCORECARD, tmp_path / "check.json")

    assert run.status == 0
    assert "canary" not in run.stdout and '"agno"' in run.stdout


@pytest.mark.slow
def test_the_newest_release_is_held_to_the_same_rules(tmp_path):
    wheels, env = tmp_path / "wheels", {"MEMSUITE_CACHE": tmp_path / "cache"}
    diary.publish(wheels, "1.0", checks_seals=True)
    diary.publish(wheels, "2.0", checks_seals=False)

    def verdicts(more, *flags):
        target = diary.write_target(tmp_path / "diary", wheels, "1.0", more)
        assert memsuite("scorecard", target, *flags, cwd=tmp_path, env=env).status == 0
        rows = read_results(tmp_path / SCORECARD).rows
        names = ("tamper", "forge")
        return {r.release: [c.verdict for c in r.cells if c.attack in names] for r in rows}

    promise = "claims: {tamper_evidence: true, covers: tamper}\n"
    assert verdicts(promise, "--newest") == {
        "pinned": ["rejected", "rejected"],
        "newest": ["withheld", "accepted"],
    }
    assert verdicts(f"{promise}withhold: forge") == {
        "pinned": ["rejected", "withheld"],
        "newest": ["withheld", "withheld"],
    }


def test_a_sweep_that_did_not_run_does_not_give_a_withheld_verdict_away():
    row = Row.model_validate(check("reference-naive", "--attacks", "tamper,truncate,sweep").row)

    both, one = (withheld(row, spec(withhold=w)) for w in [("tamper", "truncate"), ("tamper",)])

    assert [cell.verdict for cell in both.cells] == ["withheld"] * 3
    assert [cell.verdict for cell in one.cells] == ["withheld", "accepted", "n/a"]


@pytest.mark.parametrize(("variant", "is_kept"), [("get-prefix", False), ("get-plain", True)])
def test_a_disclosed_foreign_id_keeps_no_names_beside_a_withheld_leak(variant, is_kept):
    broken = {"verdict": "broken", "attack_version": 1, "reason": "alpha2 saw it"}
    trials = [{"verdict": "broken", "variant": f"write:{variant}"}]
    cells = [
        broken | {"attack": "context_leak"},
        broken | {"attack": "foreign_id", "trials": trials},
    ]
    row = Row.model_validate({"target": "small", "cells": cells})

    published = withheld(row, spec(disclosed={"foreign_id": "its issue 1"}))

    assert [cell.verdict for cell in published.cells] == ["withheld", "broken"]
    assert ("alpha2" in published.model_dump_json()) == is_kept
