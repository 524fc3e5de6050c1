"""What runs inside a runtime, with the engine and its libraries at hand."""
