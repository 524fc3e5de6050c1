"""From a bundled adapter alone, init must arrive at the row that its own target file gives."""

import pytest
import yaml

from memsuite_core.commands.targets import load_target
from memsuite_core.results.model import Row
from tests.init.running import described
from tests.roster.pins import EXPECTED, answers
from tests.support.command import check

NAMES = [
    "reference-at-rest",
    "reference-naive",
    "acrf-memory-guard",
    "agent-framework",
    "hermes",
    "langgraph-encrypted",
    "langgraph-sqlite",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_rediscovers_the_layout(tmp_path, name):
    target = load_target(name)
    spec = target.spec
    given = {"name": name, "contexts": list(spec.contexts), "env": dict(spec.env)}
    given |= {"install": list(spec.install or ()), "adapter": str(target.folder / spec.adapter)}

    described(tmp_path, **given)

    written = yaml.safe_load((tmp_path / "memsuite.yml").read_text())
    assert (written["storage"]["kind"], written.get("package")) == (spec.storage.kind, spec.package)
    row = Row.model_validate(check(".", "--attacks", "core", cwd=tmp_path).row)
    pinned = (EXPECTED / f"{name}.txt").read_text().splitlines()
    assert answers(row).splitlines() == pinned[:8]


def test_they_are_at_least_six_and_of_three_kinds():
    kinds = [load_target(name).spec.storage.kind for name in NAMES]

    assert len(kinds) >= 6 and len(set(kinds)) >= 3
