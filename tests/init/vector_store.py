"""A store on PostgreSQL that creates an extension."""

from urllib.parse import urlsplit

from pg8000.native import Connection


class Vectors:
    def __init__(self, store, private):
        url = urlsplit((private / "url").read_text())
        self.database = Connection(
            url.username, url.hostname, url.path[1:], url.port, url.password, ssl_context=False
        )
        self.database.run("CREATE EXTENSION IF NOT EXISTS vector")
        self.database.run(
            "CREATE TABLE IF NOT EXISTS notes (n serial, who text, said text, embedding vector(1))"
        )

    def write(self, context, text):
        statement = "INSERT INTO notes (who, said, embedding) VALUES (:c, :t, '[1]')"
        self.database.run(statement, c=context, t=text)

    def read(self, context):
        rows = self.database.run("SELECT said FROM notes WHERE who = :c ORDER BY n", c=context)
        return [said for (said,) in rows]
