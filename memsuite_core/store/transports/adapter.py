"""Runs a Python adapter. An interpreter imports the store once, and is forked for each phase.

Where a fork would not be a real restart, each phase gets a new interpreter.
"""

from memsuite_core.store.exits import SECONDS_TO_EXIT, exited, last_output
from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.json_lines import Closed, Message
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports._interpreter import Fork, Interpreter
from memsuite_core.store.transports._process import (
    ProcessConnection,
)
from memsuite_core.store.transports.interface import Launch, LoadFailed, Side, Transport
from memsuite_core.util.processes.confinement import with_advice
from memsuite_core.util.words import quote
from memsuite_core.worker.operations import OPEN


class AdapterTransport(Transport):
    lists_methods = True

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._state, self._log = launch.state, launch.log
        self._methods: dict[str, list[str]] = {}
        self._forking = self._target.spec.restart != "spawn"
        self._interpreters: dict[Side, Interpreter] = {"writer": self._start("writer")}
        self._importing = [self._interpreters["writer"]]
        # An undefended class may switch a defence off as it is imported, and a driver may be
        # called while a reader is open. So readers get an interpreter without them.
        if self._forking and {"adapter"} < self._target.classes().keys():
            self.import_again()

    def wait_until_ready(self) -> None:
        seconds = self._target.spec.timeout + self._launch.seconds_to_compile
        importing, self._importing = self._importing, []
        try:
            greetings = [self._greeting(each, seconds) for each in importing]
        except Failed as failure:
            message = f"its import failed: {with_advice(failure.words)}"
            raise self._target.problem("adapter", message) from None
        if self._methods:
            return
        self.version, self._methods = greetings[0]["version"], greetings[0]["methods"]
        self.read_paths = greetings[0]["read_paths"]
        if self._target.spec.restart == "auto" and (hazard := self._hazard(greetings)):
            self._launch.progress(f"starting a new interpreter for each phase, since {hazard}")
            self._forking = False
        if not self._forking:
            self.stop()
            self._state.reset()  # undoes whatever the imports have done

    @property
    def shares_an_import(self) -> bool:
        return self._forking and "reader" not in self._interpreters

    def import_again(self) -> None:
        self._interpreters["reader"] = self._start("reader")
        self._importing.append(self._interpreters["reader"])

    def lacks(self, method: str) -> bool:
        return method not in self._methods["adapter"]

    def connect(self, side: Side, interceptor: Interceptor | None = None) -> Connection:
        seconds = self._target.spec.timeout
        if self._forking:
            forks = self._interpreters.get(side, self._interpreters["writer"]).forks
            fork = Fork(forks, seconds, self._log, must_end=self._state.is_watched())
            if interceptor:
                fork.hand_over_to(interceptor)
            return fork
        interpreter = self._start(side, interceptor)
        try:
            self._greeting(interpreter, seconds, in_phase=True)
        except Failed as failure:
            interpreter.stop()
            failure.operation = OPEN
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

    def _start(self, side: Side, interceptor: Interceptor | None = None) -> Interpreter:
        spec = self._target.spec
        references = self._target.classes().items()
        located = {key: self._target.locate(reference, key) for key, reference in references}
        classes = {
            key: [str(self._launch.environment.built(file)), name]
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
        return Interpreter(self._launch, settings, interceptor)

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


TRANSPORT = AdapterTransport
