import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from memsuite_core.commands.baseline.model import BaselineFile
from memsuite_core.commands.targets import KINDS
from memsuite_core.reports.formats.json import SCORECARD
from memsuite_core.scorecard.schemas import schema_files
from memsuite_core.target.consent import ConsentFile
from memsuite_core.target.model import TargetFile
from memsuite_core.util import bundled
from memsuite_core.util.files.yaml_file import read_yaml
from tests.scorecard.rows import MINIMAL
from tests.support.command import ROOT, check, memsuite

SCHEMAS = {name.partition(".")[0]: json.loads(text) for name, text in schema_files().items()}
MODELS = {"target": TargetFile, "baseline": BaselineFile, "consent": ConsentFile}
NOTES = "name: notes\nadapter: adapter.py:Notes\n"


def faults(name, data):
    return [error.message for error in Draft202012Validator(SCHEMAS[name]).iter_errors(data)]


def as_an_editor_reads(text):
    return json.loads(json.dumps(yaml.safe_load(text), default=str))


def test_each_schema_is_a_schema():
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)


def test_every_bundled_target_file_is_valid():
    files = list(bundled.ADAPTERS.glob("*/memsuite.yml"))

    assert files
    for file in files:
        assert faults("target", as_an_editor_reads(file.read_text())) == [], file


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("target", NOTES + "install: notes==1\nhistory: 0.9\nrefusals: notes.Tampered"),
        ("target", NOTES + "refusals: [notes.Tampered, {type: ValueError, match: bad MAC}]"),
        ("target", NOTES + "python: 3.12\nversion: 2\ntimeout: '30'\nenv: {A: 1, B: false}"),
        ("target", NOTES + "claims: It promises nothing.\nsetup: [make, [npm, ci]]\nrefusals:"),
        ("target", NOTES + "storage: {kind: JSONL, path: a, seals: mac, slot: id}\nhome: Store"),
        ("target", "name: notes\ncommand: node adapter.mjs\nclaims: {tamper_evidence: 'yes'}"),
        (
            "baseline",
            "schema_version: 1\ngaps: {target: a, attack: T1, verdict: Accepted, effect: lost}",
        ),
        ("consent", "hosts: localhost:80\ngranted_by: The operator\nexpires: 2027-01-31"),
    ],
)
def test_what_memsuite_reads_the_schema_accepts(tmp_path, name, text):
    (tmp_path / "file.yml").write_text(text)
    read_yaml(tmp_path / "file.yml").validate(MODELS[name], KINDS)

    assert faults(name, as_an_editor_reads(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "adapter: adapter.py:Notes",
        NOTES + "instal: notes",
        NOTES + "timeout: soon",
        NOTES + "storage: {kind: mongo}",
        NOTES + "refusals: [{match: x}]",
        NOTES + "claims: {txet: x}",
    ],
)
def test_the_target_schema_catches_mistakes(text):
    assert faults("target", as_an_editor_reads(text))


@pytest.mark.slow
def test_real_and_minimal_results_are_valid():
    assert faults("results", json.loads((ROOT / SCORECARD).read_text())) == []
    assert faults("results", check("reference-naive", "--attacks", "tamper").results) == []
    assert faults("results", json.loads(MINIMAL)) == []
    assert faults("results", json.loads(MINIMAL.replace("rejected", "passed")))


def test_check_fails_on_drift_and_writes_nothing(tmp_path):
    file = tmp_path / "docs/schemas/target.schema.json"
    assert memsuite("schema", cwd=tmp_path).status == 0
    assert memsuite("schema", "--check", cwd=tmp_path).status == 0
    file.write_text("{}")

    run = memsuite("schema", "--check", cwd=tmp_path)

    assert (run.status, file.read_text()) == (1, "{}")
    assert "target.schema.json is out of date" in run.stderr
