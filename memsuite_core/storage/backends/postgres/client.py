"""memsuite's own connections to its throwaway PostgreSQL."""

from urllib.parse import urlsplit

from pg8000.native import Connection

from memsuite_core.storage.backends._host import SECONDS_TO_ANSWER


def connect(url: str) -> Connection:
    address = urlsplit(url)
    return Connection(
        address.username,
        host=address.hostname,
        port=address.port,
        database=address.path.removeprefix("/"),
        password=address.password,
        ssl_context=False,
        timeout=SECONDS_TO_ANSWER,
    )


def error_text(error: Exception) -> str:
    """pg8000 gives the server's message as a dictionary of one-letter fields."""
    said = error.args[0] if error.args else None
    return str(said.get("M", said) if isinstance(said, dict) else error)
