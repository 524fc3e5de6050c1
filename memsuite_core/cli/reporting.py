"""Writes a command's report files, and then prints its report, all with the same exit code."""

from collections.abc import Callable, Mapping
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.streams import stdout_fault
from memsuite_core.util.files.writing import is_stream


def write_and_show(
    outputs: Outputs,
    paths: Mapping[str, Path],
    file_text: Callable[[str], str],
    terminal_text: Callable[[], str],
) -> None:
    """Both text functions must include the failures that `outputs` holds when they are called."""
    written = outputs.write_reports(paths, file_text)
    for failure in outputs.failures:
        console.say(f"memsuite: {failure}")
    for_programs = [path for name, path in paths.items() if name != "summary"]
    console.show(terminal_text(), beside=for_programs)
    if fault := stdout_fault():
        outputs.failures.append(fault)
        files = {name: path for name, path in written.items() if not is_stream(path)}
        outputs.write_reports(files, file_text)
