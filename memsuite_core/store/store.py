"""A target, ready to be called: its state, its server and a way to start its processes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from memsuite_core.install.model import Environment
from memsuite_core.store import transports
from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.interception.system_calls import CallDecoder
from memsuite_core.store.pace import Pace
from memsuite_core.store.sandbox import store_variables, writable_paths
from memsuite_core.store.server import Server
from memsuite_core.store.session import Session, open_session
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.state import Snapshot, StoreState
from memsuite_core.store.transports.interface import Launch, Side, Transport
from memsuite_core.store.turns import in_session
from memsuite_core.target.model import is_read_path
from memsuite_core.target.target import Target
from memsuite_core.util import limits
from memsuite_core.util.lazy import LoadedOnUse, Registry, cached_property
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Workspace
from memsuite_core.util.words import quote
from memsuite_core.worker.operations import OPEN, READ, RECALL

if TYPE_CHECKING:
    from memsuite_core.store.stand_in import server as stand_in_server
else:
    stand_in_server = LoadedOnUse("memsuite_core.store.stand_in.server")

TRANSPORTS = Registry[type[Transport]](transports, "TRANSPORT")
NewServer = Callable[[Workspace], Server]


class Store:
    def __init__(
        self,
        launch: Launch,
        transport: Transport,
        classes: Transport,
        new_server: NewServer | None,
        on_text: Callable[[str], None],
    ) -> None:
        """`classes` runs the target's other Python classes: `undefended` and a custom driver."""
        self.target = launch.target
        self.environment = launch.environment
        self.state = launch.state
        self.log = launch.log
        self.transport = transport
        self.version: str | None = None
        self.no_layout: str | None = None
        """Why `storage: auto` gave none."""
        self.complaints: set[str] = set()
        """What the store has refused, raised or reported since this was last emptied."""
        self.hiccups = 0
        """The count of hiccups: records that went missing in a trial, but not in its replay."""
        self.seconds_to_start = 0.0
        self.abandon = launch.workspace.abandon
        self._started_at = launch.workspace.made_at
        self._classes = classes
        self._new_server = new_server
        self._on_text = on_text
        self._pace = Pace()
        self._progress = launch.progress
        self._further_read_paths: Sequence[str] = ()
        self._pristine: Snapshot | None = None

    def another(self) -> AbstractContextManager["Store"]:
        """The same target, with folders, processes and a server of its own."""
        return start_store(self.target, self.environment, lambda message: None, self._new_server)

    def wait_until_ready(self) -> None:
        """Waits for the import that `start_store` began in the background."""
        if self._pristine is None:
            for transport in {self.transport, self._classes}:
                transport.wait_until_ready()
            self.version = self.transport.version
            self._further_read_paths = self.transport.read_paths
            self._pristine = self.state.snapshot()
            self.seconds_to_start = time.monotonic() - self._started_at

    @cached_property
    def gets_fewer_trials(self) -> bool:
        """It is decided once, so ask only after the controls have written to the store."""
        choice, seconds = self.target.spec.trials, self._pace.seconds
        if choice != "auto" or seconds < limits.SLOW_STORE_SECONDS:
            return choice == "fewer"
        self._progress(
            f"playing fewer trials, since it takes {seconds:.1f} s to open, write and close. "
            "For all of them, set `trials: all` in the target file."
        )
        return True

    def separate_readers(self) -> bool:
        """From now on a reader shares nothing with a writer, not even a key made at import.

        No trial may credit the store before this. Returns False if it was so already; otherwise
        the store is left empty.
        """
        if not self.transport.shares_an_import:
            return False
        if self._pristine:
            self.reset()
        self.transport.import_again()
        self.wait_until_ready()
        self.transport.wait_until_ready()
        return True

    def lacks(self, *methods: str) -> bool:
        self.wait_until_ready()
        return any(map(self.transport.lacks, methods))

    def lacks_when_asked(self, method: str, **arguments: object) -> bool:
        """A command's operations are known only by calling them. Reset the store afterwards."""
        if self.transport.lists_methods:
            return self.lacks(method)
        try:
            with self.session("writer") as session:
                session.call(method, context=self.target.spec.contexts[0], **arguments)
        except StoreSignal as signal:
            return isinstance(signal, Unsupported) and signal.operation == method
        return False

    def read_paths(self) -> list[str]:
        """The read paths. The first must pass its controls. A command's are known after `open`."""
        if chosen := self.target.spec.read_paths:
            for name in filter(self.lacks, chosen):
                message = f"the adapter has no method '{name}'. Add it."
                raise self.target.problem("read_paths", message)
            return sorted(dict.fromkeys(chosen), key=lambda name: name != READ)
        search = [] if self.lacks(RECALL) else [RECALL]
        return list(dict.fromkeys([READ, *search, *self._further_read_paths]))

    def reset(self) -> None:
        """Back to a store that was never opened."""
        self.wait_until_ready()
        assert self._pristine
        self.state.restore(self._pristine)

    def new_interceptor(self) -> Interceptor:
        server = self.state.server
        return Interceptor(
            CallDecoder(self.state.root, urlsplit(server.url).port if server else None)
        )

    @contextmanager
    def session(
        self, side: Side, class_key: str = "adapter", interceptor: Interceptor | None = None
    ) -> Iterator[Session]:
        """One phase: a new process with the store open. `class_key` may name another class."""
        self.wait_until_ready()
        opening = {"store": str(self.state.store), "private": str(self.state.private)}
        transport, pace = self.transport, self._pace
        if class_key != "adapter":  # its times say nothing of the store's
            transport, pace, opening["class"] = self._classes, Pace(), class_key

        def writing(text: str) -> AbstractContextManager[None]:
            self._on_text(text)
            return pace.writing() if text else nullcontext()

        with in_session(self):
            start, writes = time.monotonic(), pace.writes
            connection = transport.connect(side, interceptor)
            with open_session(connection, opening, self.complaints, writing) as session:
                pace.note("open", start)
                self._note_opening(session.opened)
                yield session
                start = time.monotonic()
            if pace.writes > writes:
                pace.note("close", start)

    def _note_opening(self, opened: object) -> None:
        if not isinstance(opened, dict):
            return
        if opened.get("version") is not None:
            self.version = quote(opened["version"])
        if (paths := opened.get("read_paths")) is not None:
            if not isinstance(paths, list) or not all(map(is_read_path, paths)):
                raise Failed("BadReply", "read_paths must be a list of operations' names", OPEN)
            self._further_read_paths = paths


@contextmanager
def start_store(
    target: Target,
    environment: Environment,
    progress: Callable[[str], None],
    new_server: NewServer | None,
    consent_file: Path | None = None,
) -> Iterator[Store]:
    spec, new_transport = target.spec, TRANSPORTS[target.spec.transport]
    with ExitStack() as stack:
        workspace = stack.enter_context(Workspace(in_memory=True))
        server = new_server(workspace) if new_server else None
        if server:
            stack.callback(server.stop)
            progress(f"starting {target.server_kind}")
            server.start(spec.extensions)
        state = StoreState(workspace.path, server)
        stack.callback(state.close)
        stand_in = stand_in_server.StandIn(spec.llm) if spec.llm else None
        if stand_in:
            stack.callback(stand_in.stop)
        placeholders = environment.placeholders() | {
            "store": str(state.store),
            "private": str(state.private),
            "url": server.url if server else "",
            "llm": stand_in.url if stand_in else "",
        }
        for_the_model = stand_in.variables() if stand_in else {}
        launch = Launch(
            target,
            environment,
            workspace,
            state,
            Log(spec.alarms),
            placeholders,
            store_variables(spec, environment, state, placeholders, for_the_model),
            None if new_transport.is_service else writable_paths(target, environment, progress),
            consent_file,
            progress,
        )
        transport = classes = new_transport(launch)
        stack.callback(transport.stop)
        if target.classes() and not spec.adapter:
            classes = TRANSPORTS["adapter"](launch)
            stack.callback(classes.stop)
        on_text = stand_in.facts.add if stand_in else lambda text: None
        yield Store(launch, transport, classes, new_server, on_text)
