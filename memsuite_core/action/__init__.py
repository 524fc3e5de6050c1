"""The GitHub Action.

`job` runs on the runner's own Python (3.10 or later) and needs only the standard library, as do
its neighbours and `runtimes`. It has a runtime start each of `steps`, where the engine is.
"""
