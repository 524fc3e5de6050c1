import argparse
import os
from pathlib import Path

from memsuite_core.cli import console, init_flags
from memsuite_core.cli.arguments import seeded_options
from memsuite_core.commands.check import check_targets
from memsuite_core.commands.discovery.probe import AdapterFault
from memsuite_core.commands.targets import load_target
from memsuite_core.init import describing, missing_module, server_needs
from memsuite_core.init.describing import discover
from memsuite_core.init.draft import Draft
from memsuite_core.init.earlier import indent_of, read_earlier, target_path
from memsuite_core.init.first_draft import first_draft, node_project_of, unfilled_starter
from memsuite_core.init.starter import Starter
from memsuite_core.init.workflow import workflow
from memsuite_core.init.writing import Writer
from memsuite_core.install.tools import StepFailed
from memsuite_core.reports import terminal
from memsuite_core.results.exit_code import (
    ExitCode,
    exit_code,
    has_failed_control,
    is_inconclusive,
    missing_verdicts,
)
from memsuite_core.results.model import Results
from memsuite_core.store.transports.interface import LoadFailed
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.writing import require_writable, write_whole
from memsuite_core.util.options import DEFAULT_FAIL_ON, DEFAULT_SET, Options
from memsuite_core.util.words import printable

_BASELINE = Path("memsuite-baseline.yml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    init_flags.add_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    path = target_path()
    if os.path.lexists(path) and not arguments.force:
        raise UsageError(f"{path} exists already. Add --force to update it: your settings stay.")
    require_writable(path)
    if baseline := arguments.write_baseline:
        require_writable(baseline)
    given = init_flags.given_keys(arguments)
    options = seeded_options(arguments)
    try:
        draft = first_draft(Path.cwd(), read_earlier(path), given)
    except UsageError as error:
        raise UsageError(f"{error}\nNothing was written.") from None
    if not given.keys() & {"adapter", "command"} and (starter := unfilled_starter(draft)):
        _write_starter(draft, starter, declines_install=arguments.install == [])
        return ExitCode.PASSED
    try:
        discover(draft, options)
    except UsageError as error:
        lines = [str(error), _hint(draft, error), draft.earlier.fault, "Nothing was written."]
        raise UsageError("\n".join(filter(None, lines))) from None
    writer = Writer(draft)
    results = _write_and_measure(draft, writer, options, baseline)
    print(f"Kept {path} as it is:\n" if writer.text == draft.earlier.text else f"Wrote {path}:\n")
    for line in writer.text.splitlines():
        print(indent_of(line) + printable(line))
    if results:
        print(
            f"\nWhat the check found:\n\n{terminal.render_rows(results, console.wants_colour())}",
            end="",
        )
    _print_remarks(draft)
    return _print_next_step(draft, results, baseline)


def _hint(draft: Draft, error: UsageError) -> str:
    match error:
        case LoadFailed(key="refusals"):
            return ""
        case LoadFailed(missing=str(module)):
            return missing_module.advice(draft, module)
        case AdapterFault() if lacking := missing_module.named_in(error):
            return missing_module.advice(draft, lacking)
        case StepFailed(key="install"):
            return "To run the store without installing it, add --no-install."
        case StepFailed(key="build"):
            return "To build it in another way, give --build once for each command."
        case AdapterFault() | LoadFailed():
            return server_needs.hint(draft)
    return ""


def _write_and_measure(
    draft: Draft, writer: Writer, options: Options, baseline: Path | None
) -> Results | None:
    writer.write()
    results = _measure(draft, options, baseline)
    refusal = describing.uncounted_refusal(draft, results.rows[0]) if results else None
    if refusal and describing.leave_out_package(draft, refusal):
        writer.write()
        results = _measure(draft, options, baseline)
    if results:
        describing.note_row(draft, results)
    writer.write()  # nothing has changed that the row rests on
    return results


def _measure(draft: Draft, options: Options, baseline: Path | None) -> Results | None:
    """Loads the file from disk, as `memsuite check .` will."""
    if not draft.attacks:
        return None
    try:
        target = load_target(".")
        options.progress(target.spec.name, f"measuring {draft.earlier.path}")
        done = check_targets(
            [target],
            options,
            attacks=[draft.attacks],
            fail_on=DEFAULT_FAIL_ON,
            new_baseline=baseline,
        )
        return done.results
    except UsageError as error:
        draft.open_questions.append(f"a target that can be measured; {error}")
        return None


def _print_remarks(draft: Draft) -> None:
    for remark in draft.remarks:
        print(f"\n{printable(remark)}")


def _print_next_step(draft: Draft, results: Results | None, recorded: Path | None) -> ExitCode:
    path = draft.earlier.path
    not_ready = f"\n{path} is not ready yet: its last comments say why."
    not_ready += " Mend that, then run `memsuite init --force`."
    if not results or has_failed_control(row := results.rows[0]) or missing_verdicts(results, row):
        print(not_ready)
        return ExitCode.INCONCLUSIVE
    passes = exit_code(results) == ExitCode.PASSED
    check = "memsuite check ." + (f" --attacks {draft.attacks}" * (draft.attacks != DEFAULT_SET))
    record = f"  {check} --write-baseline {_BASELINE}"
    if is_inconclusive(results, row):
        print(not_ready)
        print(f"If the store itself crashes, record that as a known gap:\n{record}")
    elif recorded:
        print(f"\n{path} is ready, and {recorded} lists today's gaps. Read the guesses: results")
        print("rest on them. From now on, this fails only on a change:")
        print(f"  {check} --baseline {recorded}")
    elif passes:
        print(f"\n{path} is ready, and the check passes. Read its guesses: results rest on them.")
    elif _BASELINE.exists():
        print(f"\n{path} is ready. Next: read its guesses, then compare with the known gaps:")
        print(f"  {check} --baseline {_BASELINE}")
    else:
        print(f"\n{path} is ready, and the store has gaps. Next: read the guesses, then record")
        print(f"today's gaps, so that the build fails only on a change:\n{record}")
    assert draft.attacks
    print("\nTo check each push, commit those files with this as .github/workflows/memsuite.yml:\n")
    baseline = recorded or (None if passes else _BASELINE)
    print(workflow(draft.target(), path, draft.attacks, baseline), end="")
    return ExitCode.INCONCLUSIVE if is_inconclusive(results, row) else ExitCode.PASSED


def _write_starter(draft: Draft, starter: Starter, declines_install: bool) -> None:
    adapter, packages = Path(starter.file), node_project_of(draft)
    if os.path.lexists(adapter):
        print(f"Kept {adapter} as it is.")
    else:
        write_whole(adapter, starter.text(draft.folder, packages))
        print(f"Wrote {adapter}.")
    Writer(draft).write("" if "storage" in draft.settings else starter.further_keys)
    print(f"Wrote {draft.earlier.path}.")
    _print_remarks(draft)
    print("\nNext: fill in the adapter's three methods, then run")
    print(f"  memsuite init --force{' --no-install' * declines_install}")
    print("That works out the rest, measures the store, and prints a workflow.")
