"""The conformance suite for AI agents' memory stores."""

__version__ = "1.0.0"
__all__ = ["CheckResult", "UsageError", "check"]

# Every worker and command imports this package, so it imports nothing itself, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memsuite_core.checking import CheckResult, check
    from memsuite_core.errors import UsageError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from memsuite_core import checking, errors

        return getattr(errors if name == "UsageError" else checking, name)
