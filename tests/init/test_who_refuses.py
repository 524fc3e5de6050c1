"""`package` stands only beside refusals that installed code raises."""

import pytest

from tests.init.running import STORES, comments, drafted, text_of, written
from tests.support.command import check, memsuite

pytestmark = pytest.mark.slow

WRAPPER = """
from plain_notes import Document, Forged

class Adapter(Document):
    def object(self, where):
        raise {}
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "src").mkdir(parents=True)
    (folder / "src/plain_notes.py").write_text(STORES.read_text())
    (folder / "pyproject.toml").write_text('[project]\nname = "plain-notes"\nversion = "2"\n')
    (folder / "adapter.py").write_text("from wrapper import Adapter\n")
    (folder / "wrapper.py").write_text(WRAPPER.format("Forged(where)"))
    return {"cwd": folder, "env": {"MEMSUITE_CACHE": tmp_path / "cache"}}


@pytest.mark.parametrize(
    ("raised", "flags"),
    [
        ("Forged(where * 200)", []),
        ("ValueError('signature does not match')", ["--package", "plain-notes"]),
    ],
)
def test_package_is_left_out_where_a_local_file_raises_the_refusal(project, raised, flags):
    folder = project["cwd"]
    (folder / "wrapper.py").write_text(WRAPPER.format(raised))

    run = memsuite("init", "--adapter", "adapter.py:Adapter", *flags, **project)

    assert run.status == 0, run.stdout + run.stderr
    assert "package" not in written(folder) and written(folder)["install"] == ["."]
    assert "No `package`" in comments(folder)
    assert ("Left out --package plain-notes" in run.stdout) == bool(flags)
    assert check(".", "--attacks", "tamper", **project).verdicts == {"tamper": "rejected"}
    # The next run asks again: by then the library may refuse by itself.
    assert drafted(folder).values()["package"] == "plain-notes"


def test_a_package_that_a_person_wrote_stays_and_the_target_is_not_ready(project):
    text = "name: n\npackage: plain-notes\ninstall: .\nadapter: adapter.py:Adapter\n"
    (project["cwd"] / "memsuite.yml").write_text(text)

    assert memsuite("init", "--force", **project).status == 3
    assert text_of(project["cwd"]).startswith(text)
    assert "delete `package`" in comments(project["cwd"])
