"""A file is read as UTF-8 or as marked UTF-16. Any other is refused, and stays as it is."""

import codecs
import shutil

import pytest

from memsuite_core.cli.main import main
from memsuite_core.install import projects
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.json_file import read_json
from memsuite_core.util.files.yaml_file import read_yaml
from tests.support import scorecards
from tests.support.command import ROOT

TEXT = '{\r\n"reason":\r\n"Позже"}\r\n'
READERS = pytest.mark.parametrize("read", [read_yaml, read_json])


@READERS
@pytest.mark.parametrize(
    "data",
    [
        *map(TEXT.encode, ["utf-8", "utf-8-sig", "utf-16"]),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_utf_8_and_marked_utf_16_are_read(read, data, tmp_path):
    (tmp_path / "file").write_bytes(data)

    assert read(tmp_path / "file").data == {"reason": "Позже"}


@READERS
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (TEXT.encode("cp1251"), "3: .* not valid UTF-8"),
        (TEXT.replace("\n", "").encode("cp1251"), "3: .* not valid UTF-8"),
        (TEXT.encode().replace(b"reason", b"reas\x92on"), "2: .* not valid UTF-8"),
        (TEXT.encode("utf-16")[:-5], "3: .* not valid UTF-16"),
        (TEXT.encode("utf-16-le"), "1: .* NUL"),
        (TEXT.encode("utf-32"), "1: .* NUL"),
        (TEXT.encode() + b"\0", "4: .* NUL"),
    ],
)
def test_any_other_is_refused_with_its_line(read, data, words, tmp_path):
    (tmp_path / "file").write_bytes(data)

    with pytest.raises(UsageError, match=f"file:{words}.*save it as UTF-8"):
        read(tmp_path / "file")


def test_a_control_character_in_yaml_is_named(tmp_path):
    (tmp_path / "file").write_text("a: b\nc: \x1a\n")

    with pytest.raises(UsageError, match=r"file:2: .*U\+001A"):
        read_yaml(tmp_path / "file")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("memsuite.yml", "check ."),
        ("memsuite.yml", "init --force"),
        ("known.yml", "check . --baseline known.yml"),
        ("known.yml", "check . --write-baseline known.yml"),
        ("results.json", "scorecard . --output results.json"),
        ("results.json", "merge results.json --output results.json"),
        ("proof.json", "replay proof.json"),
        ("pyproject.toml", "init --force --install ."),
    ],
)
def test_a_command_overwrites_nothing(name, command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(ROOT / "adapters/reference-naive", tmp_path / "project"))
    (tmp_path / "project" / name).write_bytes("\n# Позже\n".encode("cp1251"))

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()

    assert main(command.split()) == 2
    complaint = capsys.readouterr().err
    assert f"{name}:2: " in complaint and "save it as UTF-8" in complaint
    assert files() == before


def test_render_adds_no_utf_8_to_a_readme_in_utf_16(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(scorecards.project(tmp_path, scorecards.sample()))
    (tmp_path / "README.md").write_text("# Mine\n", "utf-16")

    assert main(["render"]) == 2
    assert "README.md:1: " in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text("utf-16") == "# Mine\n"


def test_source_code_may_declare_its_own_encoding(tmp_path):
    source = "# coding: cp1251\n# Позже\nsetup(use_scm_version=True)\n"
    (tmp_path / "setup.py").write_text(source, "cp1251")

    assert projects.has_version_from_git(tmp_path)
