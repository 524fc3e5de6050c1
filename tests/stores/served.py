"""Serves one class of saving.py over the protocol: served.py CLASS."""

import json
import sys
from pathlib import Path

import saving

for request in map(json.loads, sys.stdin):
    name = request.pop("op")
    try:
        if name == "open":
            store, reply = (
                getattr(saving, sys.argv[1])(*map(Path, request.values())),
                {"result": None},
            )
        elif name in ("write", "read"):
            reply = {"result": getattr(store, name)(**request)}
        else:
            reply = {"unsupported": name}
    except (OSError, ValueError) as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
