"""What memsuite runs: start.py LIFELINE_FD KEPT_FD STOP_SIGNAL (exec|work) INTERCEPTS ARGS...

It imports its neighbours under a private package name, so that they shadow nothing of the store's.
"""

import importlib
import os
import sys
import types


def main() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != here]
    package = sys.modules["_memsuite_worker"] = types.ModuleType("_memsuite_worker")
    package.__path__ = [here]

    lifeline, kept, stop_signal, mode, intercepts, *arguments = sys.argv[1:]
    del sys.argv[1:]
    warden = importlib.import_module("_memsuite_worker.warden")
    warden.guard(int(lifeline), int(kept), int(stop_signal))
    if intercepts:
        import socket

        with socket.socket(fileno=int(lifeline)) as channel:
            importlib.import_module("_memsuite_worker.interception").hand_over(channel, intercepts)
    else:
        os.close(int(lifeline))
    if mode == "exec":
        warden.become(arguments)
    else:
        importlib.import_module("_memsuite_worker.interpreter").run(*arguments)


if __name__ == "__main__":
    main()
