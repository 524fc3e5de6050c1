import pytest

from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.families.at_rest.controls import Controls
from memsuite_core.util.options import Options
from tests.support.targets import write_target

JOURNAL = {"kind": "jsonl", "path": "[ab]*.jsonl", "order": "n", "content": "text"}


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """A running Journal that has passed its opening controls."""
    folder = tmp_path_factory.mktemp("journal")
    file = write_target(folder, "journal.py:Journal", storage=JOURNAL)
    with open_target(load_target(file), Options()) as store:
        controls = Controls(store, 1, {})
        controls.run_opening_controls()
        assert not controls.void
        yield controls
