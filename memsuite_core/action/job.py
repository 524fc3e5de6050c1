"""The Action from start to end: plan, install, measure, report.

A store's code runs only in the middle two steps. The last one starts afresh, validates what the
measuring step left, and makes everything that the runner gets.
"""

import json
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from memsuite_core.action import proxies
from memsuite_core.action.inputs import Inputs, Plan, read_inputs
from memsuite_core.action.log import Finished, JobLog, group
from memsuite_core.action.report import Report, failure_report, publish, report_paths, write_files
from memsuite_core.action.runtimes.docker import Docker
from memsuite_core.action.runtimes.host import Host
from memsuite_core.action.runtimes.interface import INSTALL, MEASURE, PLAN, REPORT, Runtime
from memsuite_core.util.errors import NO_VERDICT_EXIT, USAGE_EXIT, UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.streams import make_forgiving

_EXITS_WITH_RESULTS = (0, 1, 3)


class ActionStepFailed(Exception):
    """A step failed. Any status but 2 becomes 3, since it could be mistaken for a verdict."""

    def __init__(self, finished: Finished) -> None:
        super().__init__(finished.complaint or f"A step ended with status {finished.status}.")
        self.exit_code = USAGE_EXIT if finished.status == USAGE_EXIT else NO_VERDICT_EXIT


def run_job() -> int:
    make_forgiving("utf-8")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    file_outputs, outputs = {}, Outputs()
    try:
        inputs = read_inputs(os.environ)
        checkout = Path(os.environ.get("GITHUB_WORKSPACE", ".")).absolute()
        paths = report_paths(inputs, checkout)
        with _runtime(inputs, checkout) as runtime:
            current = _up_to_date(_run_steps(inputs, runtime), runtime, outputs)
            file_outputs = write_files(current, paths, outputs)
            report = current()
    except (UsageError, OSError) as error:
        report = failure_report(str(error), USAGE_EXIT)
    except ActionStepFailed as error:
        report = failure_report(str(error), error.exit_code)
    except KeyboardInterrupt:
        report = failure_report("The job was cancelled.", 128 + signal.SIGINT)
    return publish(report, file_outputs, outputs)


def _up_to_date(first: Report, runtime: Runtime, outputs: Outputs) -> Callable[[], Report]:
    """Returns a function for the report. It reruns the last step if a file was not written."""
    again = cache(partial(_report, runtime, USAGE_EXIT))
    return lambda: again(*outputs.failures) if outputs.failures else first


@contextmanager
def _runtime(inputs: Inputs, checkout: Path) -> Iterator[Runtime]:
    kind = Docker if inputs.runtime == "docker" else Host
    log = JobLog(inputs.index_url, proxies.addresses())
    with (
        tempfile.TemporaryDirectory(
            prefix="memsuite-", dir=os.environ.get("RUNNER_TEMP")
        ) as scratch,
        closing(kind(inputs, checkout, Path(scratch), log)) as runtime,
    ):
        yield runtime


def _run_steps(inputs: Inputs, runtime: Runtime) -> Report:
    with group("Set memsuite up"):
        runtime.prepare()
        plan = Plan(**json.loads(_passed(runtime.run(PLAN, ["plan"])).reply))
        if plan.writes_files:
            runtime.allow_writes()
    with group("Install the store"):
        if plan.system_packages:
            runtime.add_system_packages(plan.system_packages)
        _passed(runtime.run(INSTALL, inputs.install_command()))
    measured = runtime.run(MEASURE, inputs.measure_command(runtime.out))
    if measured.status not in _EXITS_WITH_RESULTS:
        raise ActionStepFailed(measured)
    return _report(runtime, measured.status)


def _report(runtime: Runtime, status: int, *unwritten: str) -> Report:
    reported = runtime.run(REPORT, ["report", str(runtime.out), str(status), *unwritten])
    return Report(**json.loads(_passed(reported).reply))


def _passed(finished: Finished) -> Finished:
    if finished.status != 0:
        raise ActionStepFailed(finished)
    return finished
