"""Isolation is the one family of script attacks of which some are safe on a service."""

from memsuite_core.families.script.running import ScriptRunner


class IsolationRunner(ScriptRunner):
    serves_a_url = True


RUNNER = IsolationRunner
