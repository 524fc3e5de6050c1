"""The answers that each pinned release gave, as files in expected/.

To record a row: python -m tests.roster.pins TARGET[@VERSION]...
"""

import sys
from pathlib import Path

from memsuite_core.commands.targets import load_target
from memsuite_core.commands.withholding import withheld
from memsuite_core.results.model import Row
from memsuite_core.results.outcomes import verdict_label
from tests.support.command import check

EXPECTED = Path(__file__).parent / "expected"


def answers(row: Row) -> str:
    lines = []
    for cell in row.cells:
        channels = " / ".join(map(verdict_label, (cell.channels or {}).values()))
        lines.append(f"{cell.attack}: {channels or verdict_label(cell)}\n")
    return "".join(lines)


def measure(release: str) -> Row:
    target, _, version = release.partition("@")
    options = ["--version", version] if version else []
    row = Row.model_validate(check(target, "--attacks", "all", *options).row)
    cells = tuple(cell for cell in row.cells if not cell.lacks_family)
    return withheld(row.model_copy(update={"cells": cells}), load_target(target).spec)


if __name__ == "__main__":
    for release in sys.argv[1:]:
        text = answers(measure(release))
        (EXPECTED / f"{release}.txt").write_text(text)
        print(f"{release}\n{text}")
