"""The conformance suite for AI agents' memory stores."""

__version__ = "1.0.0"
