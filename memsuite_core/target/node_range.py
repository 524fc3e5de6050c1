"""Versions of Node, as npm's ranges and .nvmrc write them."""

import re

_BOUND = r"(>=|<=|>|<|=|\^|~)?\s*v?([0-9]{1,4}(?:\.[0-9]{1,4}){0,2})(?:\.[xX*]){0,2}"


def alternatives(text: str) -> list[str]:
    """Each side of `||`, as a specifier that both Python's packaging and conda read."""
    found = []
    for side in text.split("||"):
        side = re.sub(r"(\S+) - (\S+)", r">=\1 <=\2", side.strip())
        if side in ("*", "x"):
            side = ">=0"
        if not re.fullmatch(rf"{_BOUND}([\s,]+{_BOUND})*", side):
            raise ValueError(f"'{text[:80]}' is not a version of Node, such as 22 or '>=22'.")
        found.append(",".join(_bounds(*each) for each in re.findall(_BOUND, side)))
    return found


def _bounds(operator: str, version: str) -> str:
    parts = [int(part) for part in version.split(".")]
    fixed = parts[: {"^": 1, "~": 2}.get(operator, 3)]
    beyond = ".".join(map(str, [*fixed[:-1], fixed[-1] + 1]))
    by_operator = {">=": f">={version}", ">": f">={beyond}", "<": f"<{version}", "<=": f"<{beyond}"}
    return by_operator.get(operator, f">={version},<{beyond}")
