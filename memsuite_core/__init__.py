"""The conformance suite for AI agents' memory stores."""

__all__ = ["CheckResult", "UsageError", "__version__", "check"]

# The Action's outer job imports this package on a runner that has none of its libraries. So each
# public name is loaded on first use.
_MODULES = {
    "CheckResult": "commands.check",
    "UsageError": "util.errors",
    "__version__": "version",
    "check": "commands.check",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memsuite_core.commands.check import CheckResult, check
    from memsuite_core.util.errors import UsageError
    from memsuite_core.version import __version__
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_MODULES[name]}", fromlist=[name]), name)
