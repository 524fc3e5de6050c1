"""The format's version, and a null, as other programs write them."""

import pytest

from memsuite_core import UsageError
from memsuite_core.reports.formats.json import read_results


def results(tmp_path, text):
    (tmp_path / "r.json").write_text(text)
    return read_results(tmp_path / "r.json")


@pytest.mark.parametrize("version", ["1", "1.0", '"1"'])
def test_each_spelling_of_one_is_version_one(version, tmp_path):
    assert results(tmp_path, f'{{"schema_version": {version}, "rows": []}}').schema_version == 1


@pytest.mark.parametrize(
    ("version", "fix"), [("2", "Upgrade memsuite."), ("0", "Write 1."), ('"v1"', "Write 1.")]
)
def test_only_a_later_version_calls_for_an_upgrade(version, fix, tmp_path):
    with pytest.raises(UsageError, match=f"schema_version: .* {fix}"):
        results(tmp_path, f'{{"schema_version": {version}, "rows": []}}')


def test_a_null_is_named_as_the_file_spells_it(tmp_path):
    with pytest.raises(UsageError, match=r"rows: .* not 'null'"):
        results(tmp_path, '{"schema_version": 1, "rows": null}')
