"""What to say of a store's process that has ended in the middle of a call."""

import re

from memsuite_core.store.signals import Failed
from memsuite_core.util.processes.confinement import is_denial
from memsuite_core.util.processes.log import Log

SECONDS_TO_EXIT = 1.0
_LINES_SEARCHED = 60
_AN_ERROR = re.compile(r"\w*Error\b.*: ")


def exited(status: int | None, last_output: str = "") -> Failed:
    how = "stopped answering" if status is None else f"exited with status {status}"
    said = f"; its last output: {last_output}" if last_output else ""
    return Failed("Exit", f"the store's process {how}{said}")


def last_output(log: Log) -> str:
    """A denied write, or else the last error, is kept in view, though a stack trace follows it."""
    lines = log.last_lines(_LINES_SEARCHED).splitlines()
    earlier, last = lines[:-3], lines[-3:]
    errors = [] if any(map(_AN_ERROR.match, last)) else filter(_AN_ERROR.match, earlier[::-1])
    return "\n".join([*[*filter(is_denial, earlier), *errors][:1], *last])
