"""The one setting that every address follows from."""

from pathlib import Path

import pytest

from memsuite_core.cli.main import main
from memsuite_core.scorecard.site.links import Addresses
from tests.support import scorecards as s


@pytest.fixture
def setting(tmp_path, monkeypatch):
    monkeypatch.chdir(s.project(tmp_path, s.results(s.row("plain", tamper=s.SERVED))))
    monkeypatch.setenv("GITHUB_REPOSITORY", "a-fork/memsuite")
    return Path("results/site.json")


def site_text():
    return "".join(file.read_text() for file in Path("docs/site").rglob("*.*"))


@pytest.mark.slow
def test_the_repository_is_kept_so_that_a_plain_check_passes_before_and_after(setting):
    assert main(["render"]) == main(["render", "--check"]) == 0
    assert "org/memsuite" in site_text() and "a-fork" not in site_text()
    assert main(["render", "--check", "--repository", "Keepers/memories"]) == 1
    assert not setting.exists()

    assert main(["render", "--repository", "Keepers/memories"]) == main(["render", "--check"]) == 0
    assert "org/memsuite" not in site_text() and "org.github.io" not in site_text()


@pytest.mark.parametrize(
    "name", ["", "memsuite", "a/b/c", "https://github.com/a/b", "a/..", "a/b.git", "a/b\n", 'a/"b']
)
def test_a_bad_name_is_refused_before_anything_is_written(setting, capsys, name):
    assert main(["render", "--repository", name]) == 2
    assert "Write it as OWNER/NAME" in capsys.readouterr().err
    assert not setting.exists() and not Path("docs").exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"repository": "a b"}', "repository: 'a b' is not a GitHub repository's name"),
        ('{"repositry": "a/b"}', "Did you mean 'repository'?"),
        ("a/b", "not valid JSON"),
    ],
)
def test_a_bad_setting_is_named_and_the_flag_mends_it(setting, capsys, text, problem):
    setting.write_text(text)
    assert main(["render", "--check"]) == 2
    complaint = capsys.readouterr().err
    assert str(setting) in complaint and problem in complaint
    assert main(["render", "--repository", "a/b"]) == 0


def test_a_repository_that_is_named_after_its_host_is_served_at_the_root():
    assert Addresses("Keepers/keepers.github.io").site == "https://keepers.github.io/"
