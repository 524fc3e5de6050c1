"""How far each row has come: a bar if stderr is a terminal, and plain lines if it is not."""

import threading
import time

from memsuite_core.cli import console
from memsuite_core.util.options import Meter

_SECONDS_BETWEEN_LINES = 15
_LAYOUT = "{desc} {bar:20} {n}/{total} attacks, {elapsed}{postfix}"


def meter(target: str, attacks: int) -> Meter:
    return _Bar(target, attacks) if console.is_terminal() else _Lines(target, attacks)


class _Counting(Meter):
    """An attack counts as done once the next one begins."""

    def __init__(self) -> None:
        self._before = 0
        self._begun: set[str] = set()

    def begin(self, attack: str) -> None:
        self._begun.add(attack)
        self._show(self._before + len(self._begun) - 1, attack)

    def count_done(self, done: int) -> None:
        self._before, self._begun = done, set()

    def _show(self, done: int, attack: str) -> None:
        raise NotImplementedError


class _Lines(_Counting):
    """A line as each family starts, and more while a slow one lasts."""

    def __init__(self, target: str, attacks: int) -> None:
        super().__init__()
        self._target, self._attacks = target, attacks
        self._due = 0.0

    def count_done(self, done: int) -> None:
        super().count_done(done)
        self._due = 0.0

    def _show(self, done: int, attack: str) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            console.progress(self._target, f"attack {done + 1} of {self._attacks}: {attack}")


class _Bar(_Counting):
    def __init__(self, target: str, attacks: int) -> None:
        super().__init__()
        self._bar = console.progress_bar(target, attacks, _LAYOUT)
        self._bar.set_postfix_str("controls")
        self._is_closed = threading.Event()
        self._clock = threading.Thread(target=self._tick, daemon=True)
        self._clock.start()

    def close(self) -> None:
        self._is_closed.set()
        self._clock.join()
        self._bar.close()

    def _show(self, done: int, attack: str) -> None:
        self._bar.n = done
        self._bar.set_postfix_str(attack)

    def _tick(self) -> None:
        """One attack may take minutes, and a clock that stood still would look like a hang."""
        while not self._is_closed.wait(1):
            self._bar.refresh()
