"""The advice for a missing module must work when it is followed."""

import shlex
import zipfile

import pytest

from memsuite_core.init.missing_module import advice
from tests.init.running import drafted
from tests.support.command import memsuite
from tests.support.repositories import HATCH, commit, project, write

STORE = """
import acme_web

class Notes:
    def __init__(self, store, private):
        import acme_driver
        raise RuntimeError("every module is there")

    def write(self, context, text): ...
    def read(self, context): ...
"""


def wheel(folder, name, code="", requires=()):
    lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1", *requires]
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as file:
        file.writestr(f"{name}.py", code)
        file.writestr(f"{name}-1.dist-info/METADATA", "\n".join(lines))
        file.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        file.writestr(f"{name}-1.dist-info/RECORD", "")


def test_a_project_that_lacks_the_module_is_not_advised(tmp_path):
    write(tmp_path, {"pyproject.toml": project("unrelated"), "checks/a.py": "import acme"})
    commit(tmp_path)

    said = advice(drafted(tmp_path / "checks", adapter="a.py:A"), "acme")

    assert said == "Run init with --install NAME, where NAME is the distribution that has acme."


@pytest.mark.slow
@pytest.mark.in_turn(2)
@pytest.mark.parametrize("is_the_checkout", [False, True])
def test_following_the_advice_brings_an_extra_and_then_a_driver(tmp_path, is_the_checkout):
    (wheels := tmp_path / "wheels").mkdir()
    wheel(wheels, "acme_web")
    wheel(wheels, "acme_driver")
    driver = ["Provides-Extra: lite", 'Requires-Dist: acme-driver; extra == "lite"']
    wheel(wheels, "acme_orm", requires=driver)
    files = {"checks/a.py": "from acme_notes import Notes", "pyproject.toml": project("unrelated")}
    flags = ["--install", "acme_notes==1"]
    if is_the_checkout:
        needs = 'dependencies = ["acme-orm"]\noptional-dependencies = {web = ["acme-web"]}'
        files |= {
            "pyproject.toml": project("acme-notes", needs) + HATCH,
            "acme_notes/__init__.py": STORE,
        }
        flags = []
    else:
        extra = ["Provides-Extra: web", 'Requires-Dist: acme-web; extra == "web"']
        dev = ["Provides-Extra: dev", 'Requires-Dist: acme-driver; extra == "dev"']
        wheel(wheels, "acme_notes", STORE, ["Requires-Dist: acme-orm", *extra, *dev])
    write(root := tmp_path / "repository", files)
    commit(root)
    env = {"MEMSUITE_CACHE": tmp_path / "cache", "UV_FIND_LINKS": wheels}

    for _ in range(3):
        run = memsuite("init", "--adapter", "a.py:Notes", *flags, cwd=root / "checks", env=env)
        advised = run.stderr.partition("Run init with ")[2].partition("\n")[0]
        flags = shlex.split(advised) or flags

    store = "..[web]" if is_the_checkout else "acme_notes[web]==1"
    assert flags == ["--install", store, "--install", "acme-driver"], run.stderr
    assert "every module is there" in run.stderr
