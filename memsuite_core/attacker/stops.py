"""The two ways in which a trial ends before its read."""


class NotApplicable(Exception):
    """The edit cannot be made on this store. The message is the cell's reason."""


class ControlFailed(Exception):
    """The measurement itself did not work. The message is the reason."""
