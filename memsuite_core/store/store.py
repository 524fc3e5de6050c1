"""A target, ready to be called: its state, its server and a way to start its processes."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from memsuite_core.install.model import Environment
from memsuite_core.store.sandbox import store_variables, writable_paths
from memsuite_core.store.server import Server
from memsuite_core.store.session import Session, open_session
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.state import Snapshot, StoreState
from memsuite_core.store.transports.adapter import PythonLauncher
from memsuite_core.store.transports.command import CommandLauncher
from memsuite_core.store.transports.interface import Launcher, Side
from memsuite_core.store.turns import in_session
from memsuite_core.target.model import is_read_path
from memsuite_core.target.target import Target, fill
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Workspace
from memsuite_core.util.words import quote


class Store:
    def __init__(
        self,
        target: Target,
        environment: Environment,
        state: StoreState,
        launcher: Launcher,
        classes: Launcher,
        log: Log,
        workspace: Workspace,
        is_confined: bool,
        new_server: Callable[[Workspace], Server] | None,
    ) -> None:
        self.target = target
        self.environment = environment
        self.state = state
        self.log = log
        self.needs_tame_names = bool(target.spec.command) and not is_confined
        """It works in the user's folder, where a path or a wildcard in a name could do harm."""
        self.version: str | None = None
        self.further_read_paths: list[str] = []
        """Besides `read` and `recall`. Known after the first session."""
        self.no_layout: str | None = None
        """Why `storage: auto` gave none."""
        self.complaints: set[str] = set()
        """What it has refused, raised or reported since this was last emptied."""
        self.hiccups = 0
        """How often a record went missing in a trial, and was there when that was played again."""
        self.consent = launcher.consent
        self.seconds_to_start = 0.0
        self.abandon = workspace.abandon
        self._workspace = workspace
        self._launcher = launcher
        self._classes = classes
        self._new_server = new_server
        self._pristine: Snapshot | None = None

    def another(self) -> AbstractContextManager["Store"]:
        """The same target, with folders, processes and a server of its own."""
        return start_store(self.target, self.environment, lambda message: None, self._new_server)

    def wait_until_ready(self) -> None:
        """The imports began in `start_store`; the caller may do its own work until this call."""
        if self._pristine is None:
            for launcher in {self._launcher, self._classes}:
                launcher.wait_until_ready()
            self.version = self._launcher.version
            self.further_read_paths = list(self._launcher.read_paths)
            self._pristine = self.state.snapshot()
            self.seconds_to_start = time.monotonic() - self._workspace.made_at

    def lacks(self, *methods: str) -> bool:
        self.wait_until_ready()
        return any(map(self._launcher.lacks, methods))

    def lacks_when_asked(self, method: str, **arguments: object) -> bool:
        """A command's operations are known only by calling them. Reset the store afterwards."""
        if self.lacks(method) or not self.target.spec.command:
            return self.lacks(method)
        try:
            with self.session("writer") as session:
                session.call(method, context=self.target.spec.contexts[0], **arguments)
        except StoreSignal as signal:
            return isinstance(signal, Unsupported) and signal.operation == method
        return False

    def reset(self) -> None:
        """Back to a store that was never opened."""
        self.wait_until_ready()
        assert self._pristine
        self.state.restore(self._pristine)

    @contextmanager
    def session(self, side: Side, class_key: str = "adapter") -> Iterator[Session]:
        """A new process with the store open. `class_key` may name another class of the target."""
        self.wait_until_ready()
        opening = {"store": str(self.state.store), "private": str(self.state.private)}
        launcher = self._launcher
        if class_key != "adapter":
            launcher, opening["class"] = self._classes, class_key
        with (
            in_session(self),
            open_session(launcher.connect(side), opening, self.complaints) as session,
        ):
            self._note_opening(session.opened)
            yield session

    def _note_opening(self, opened: object) -> None:
        if not isinstance(opened, dict):
            return
        if opened.get("version") is not None:
            self.version = quote(opened["version"])
        if (paths := opened.get("read_paths")) is not None:
            if not isinstance(paths, list) or not all(map(is_read_path, paths)):
                raise Failed("BadReply", "read_paths must be a list of operations' names", "open")
            self.further_read_paths = paths


@contextmanager
def start_store(
    target: Target,
    environment: Environment,
    progress: Callable[[str], None],
    new_server: Callable[[Workspace], Server] | None,
    remote: Launcher | None = None,
) -> Iterator[Store]:
    """`remote` is the launcher of a url target, which cannot be made without consent."""
    spec = target.spec
    with ExitStack() as stack:
        workspace = stack.enter_context(Workspace(in_memory=True))
        server = None
        if new_server:
            server = new_server(workspace)
            stack.callback(server.stop)
            progress(f"starting {target.server_kind}")
            server.start(spec.extensions)
        state, log = StoreState(workspace.path, server), Log(spec.alarms)
        stack.callback(state.close)
        values = environment.placeholders() | {
            "store": str(state.store),
            "private": str(state.private),
            "url": server.url if server else "",
        }
        env = store_variables(spec, environment, state, values)

        writable = writable_paths(target, environment, progress)
        launchers = [remote] if remote else []
        if spec.command:
            command = [fill(word, values) for word in spec.command]
            folder = environment.built(target.folder_of("command"))
            launchers.append(
                CommandLauncher(target, command, folder, env, writable, workspace, log)
            )
        if target.classes():
            launchers.append(
                PythonLauncher(target, environment, env, writable, workspace, state, log, progress)
            )
        for launcher in launchers:
            stack.callback(launcher.stop)
        yield Store(
            target,
            environment,
            state,
            launchers[0],
            launchers[-1],
            log,
            workspace,
            writable is not None,
            new_server,
        )


READ, RECALL = "read", "recall"


def path_names(store: Store) -> list[str]:
    """The first must pass its controls. A command's are known once it has been opened."""
    if chosen := store.target.spec.read_paths:
        for name in chosen:
            if store.lacks(name):
                raise store.target.problem(
                    "read_paths", f"the adapter has no method '{name}'. Add it."
                )
        return sorted(dict.fromkeys(chosen), key=lambda name: name != READ)
    search = [] if store.lacks(RECALL) else [RECALL]
    return list(dict.fromkeys([READ, *search, *store.further_read_paths]))
