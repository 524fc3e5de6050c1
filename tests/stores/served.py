"""Serves one class of this folder over the protocol: served.py MODULE CLASS."""

import json
import sys
from importlib import import_module
from pathlib import Path

for request in map(json.loads, sys.stdin):
    name = request.pop("op")
    try:
        if name == "open":
            store = getattr(import_module(sys.argv[1]), sys.argv[2])(*map(Path, request.values()))
            reply = {"result": None}
        elif hasattr(store, name):
            reply = {"result": getattr(store, name)(**request)}
        else:
            reply = {"unsupported": name}
    except (OSError, ValueError) as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
