"""What to say of a store's process that has ended in the middle of a call."""

from memsuite_core.store.signals import Failed
from memsuite_core.util.processes.confinement import is_denial
from memsuite_core.util.processes.log import Log

SECONDS_TO_EXIT = 1.0
_LINES_SEARCHED = 60


def exited(status: int | None, last_output: str = "") -> Failed:
    how = "stopped answering" if status is None else f"exited with status {status}"
    said = f"; its last output: {last_output}" if last_output else ""
    return Failed("Exit", f"the store's process {how}{said}")


def last_output(log: Log) -> str:
    """A denied write is kept in view, though a stack trace may follow it."""
    lines = log.last_lines(_LINES_SEARCHED).splitlines()
    return "\n".join([*[line for line in lines[:-3] if is_denial(line)][:1], *lines[-3:]])
