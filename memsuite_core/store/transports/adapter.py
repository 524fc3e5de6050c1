"""Runs a Python adapter. A writing and a reading interpreter each import the store once, side by
side, and fork for each phase. Where a fork would not be a real restart, each phase starts anew.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from memsuite_core.install.model import Environment
from memsuite_core.store.signals import Failed
from memsuite_core.store.state import StoreState
from memsuite_core.store.transports._interpreter import Fork, Interpreter, Recipe
from memsuite_core.store.transports._json_lines import Closed, Message
from memsuite_core.store.transports._process import (
    SECONDS_TO_EXIT,
    ProcessConnection,
    exited,
    last_output,
)
from memsuite_core.store.transports.interface import Connection, Launcher, LoadFailed, Side
from memsuite_core.target.target import Target
from memsuite_core.util.processes.confinement import with_advice
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Workspace
from memsuite_core.util.words import quote

_SECONDS_TO_COMPILE = 180


class PythonLauncher(Launcher):
    def __init__(
        self,
        target: Target,
        environment: Environment,
        env: Mapping[str, str],
        writable: Sequence[Path] | None,
        workspace: Workspace,
        state: StoreState,
        log: Log,
        progress: Callable[[str], None],
    ) -> None:
        self._target = target
        self._environment = environment
        self._env = env
        self._writable = writable
        self._workspace = workspace
        self._state = state
        self._log = log
        self._progress = progress
        self._methods: dict[str, list[str]] = {}
        self._forking = target.spec.restart != "spawn"
        sides: tuple[Side, ...] = ("writer", "reader") if self._forking else ("writer",)
        self._interpreters = {side: self._start(side) for side in sides}

    def wait_until_ready(self) -> None:
        # The first import after an install also compiles the bytecode.
        seconds = self._target.spec.timeout + _SECONDS_TO_COMPILE * self._environment.is_new
        try:
            greetings = [self._greeting(each, seconds) for each in self._interpreters.values()]
        except Failed as failure:
            message = f"its import failed: {with_advice(failure.words)}"
            raise self._target.problem("adapter", message) from None
        self.version, self._methods = greetings[0]["version"], greetings[0]["methods"]
        self.read_paths = greetings[0]["read_paths"]
        if self._target.spec.restart == "auto" and (hazard := self._hazard(greetings)):
            self._progress(f"starting a new interpreter for each phase, since {hazard}")
            self._forking = False
        if not self._forking:
            self.stop()
            self._state.reset()  # undoes whatever the imports have done

    def lacks(self, method: str) -> bool:
        return method not in self._methods["adapter"]

    def connect(self, side: Side) -> Connection:
        seconds = self._target.spec.timeout
        if self._forking:
            forks = self._interpreters[side].forks
            return Fork(forks, seconds, self._log, must_end=self._state.is_watched())
        interpreter = self._start(side)
        try:
            self._greeting(interpreter, seconds, in_phase=True)
        except Failed as failure:
            interpreter.stop()
            failure.operation = "open"
            raise
        hang_up = interpreter.hang_up
        return ProcessConnection(interpreter.process, interpreter.lines, seconds, hang_up)

    def stop(self) -> None:
        for interpreter in self._interpreters.values():
            interpreter.process.cut()
        while self._interpreters:
            self._interpreters.popitem()[1].stop()

    def _hazard(self, greetings: list[Message]) -> str | None:
        values = self._target.spec.env.values()
        if any("{store}" in value or "{private}" in value for value in values):
            return "its import can read the folders that env names"
        if not self._state.is_untouched():
            return "its import writes files"
        return next((str(each["hazard"]) for each in greetings if each["hazard"]), None)

    def _start(self, side: Side) -> Interpreter:
        return Interpreter(self._recipe(side), self._workspace, self._log)

    def _recipe(self, side: Side) -> Recipe:
        spec = self._target.spec
        references = self._target.classes().items()
        located = {key: self._target.locate(reference, key) for key, reference in references}
        classes = {
            key: [str(self._environment.built(file)), name]
            for key, (file, name) in located.items()
            if side == "writer" or key == "adapter"
        }
        settings = {
            "classes": classes,
            "refusals": [[refusal.type, refusal.match] for refusal in spec.refusals],
            # With a command, the package is the program's, and may not be Python's.
            "package": spec.package if spec.adapter else None,
            "root": str(self._state.root),
            "has_alarms": bool(spec.alarms),
            "fork": self._forking,
        }
        python, folder = str(self._environment.python), str(self._state.scratch)
        return Recipe(python, folder, dict(self._env), settings, self._writable)

    def _greeting(
        self, interpreter: Interpreter, seconds: float, in_phase: bool = False
    ) -> Message:
        try:
            greeting = interpreter.lines.receive(seconds)
            interpreter.lines.send(b".", seconds)
        except Closed:
            status = interpreter.process.wait(SECONDS_TO_EXIT)
            raise exited(status, last_output(self._log)) from None
        if "problem" not in greeting:
            return greeting
        if in_phase:  # it imported before, so the cause is the state of the store
            raise Failed("ImportError", greeting["problem"])
        problem = self._target.problem(greeting["key"], with_advice(quote(greeting["problem"])))
        failed = LoadFailed(str(problem), problem.key)
        failed.missing = greeting["missing"]
        raise failed
