import tomllib

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.install.uv_settings import write_settings
from tests.support.targets import notes_target


@pytest.mark.parametrize("key", ["system-certs", "native-tls"])
def test_a_project_may_trust_the_systems_certificates(key, tmp_path):
    (tmp_path / "uv.toml").write_text(f'{key} = true\ncache-dir = "theirs"\n')
    target = load_target(notes_target(tmp_path, "ladder.py:Open", install=["."]))

    write_settings(target, tmp_path / "ours")

    written = tomllib.loads((tmp_path / "ours/pyproject.toml").read_text())
    assert written["tool"]["uv"] == {key: True, "workspace": {}}
