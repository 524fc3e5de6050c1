"""A command's output files: none may replace an input, and all state the true status."""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.install.provenance import input_files
from memsuite_core.target.target import Target
from memsuite_core.util.files.outputs import Outputs, require_apart
from memsuite_core.util.files.streams import stdout_fault
from memsuite_core.util.files.writing import is_stream


def require_own_files(
    arguments: argparse.Namespace,
    outputs: Iterable[str],
    targets: Sequence[Target],
    inputs: Iterable[str] = (),
) -> None:
    """Refuses an output that would replace an input. Flags are named as in `arguments`."""

    def files(names: Iterable[str]) -> dict[str, Path]:
        given = {f"--{name.replace('_', '-')}": getattr(arguments, name) for name in names}
        return {flag: path for flag, path in given.items() if path}

    read = {path: f"also the file of {flag}" for flag, path in files(["consent", *inputs]).items()}
    for target in targets:
        read |= input_files(target)
    require_apart(read, files(outputs))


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
