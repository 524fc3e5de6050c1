"""A mistyped command line gets the likely word."""

import pytest

from tests.support.command import memsuite


@pytest.mark.parametrize(
    ("words", "usage", "meant"),
    [
        ("check . --basline known.yml", "memsuite check", "--baseline"),
        ("check . --atacks=wipe", "memsuite check", "--attacks"),
        ("init --froce", "memsuite init", "--force"),
        ("init --adaptor a.py:A", "memsuite init", "--adapter"),
        ("chek .", "memsuite [-h]", "check"),
    ],
)
def test_the_nearest_word_is_offered(words, usage, meant, tmp_path):
    run = memsuite(*words.split(), cwd=tmp_path)

    assert run.status == 2
    assert run.stderr.startswith(f"usage: {usage}")
    assert run.stderr.endswith(f"Did you mean '{meant}'?\n")


def test_a_word_like_no_command_gets_the_list():
    run = memsuite("xyz")

    assert run.status == 2 and "bisect" in run.stderr and "Did you mean" not in run.stderr


def test_a_missing_target_points_to_the_file_only_where_there_is_one(tmp_path):
    assert "give `.`" not in memsuite("check", cwd=tmp_path).stderr
    (tmp_path / "memsuite.yml").touch()

    assert "give `.`" in memsuite("check", cwd=tmp_path).stderr
