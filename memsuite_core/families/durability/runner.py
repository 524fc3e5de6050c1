"""The durability attacks have no rule beyond those of all script attacks."""

from memsuite_core.families.script.running import ScriptRunner

RUNNER = ScriptRunner
