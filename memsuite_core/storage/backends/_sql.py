"""What the SQL backends share."""


def quoted(name: str) -> str:
    """A table's or column's name as an identifier, whatever characters it holds."""
    return '"' + name.replace('"', '""') + '"'
