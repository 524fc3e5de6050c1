"""Sound stores whose servers also hold something that memsuite cannot read."""

from stores import OnPostgres, OnRedis

NOT_UTF8 = r"""
    DROP CAST IF EXISTS (bytea AS text);
    CREATE CAST (bytea AS text) WITHOUT FUNCTION;
    CREATE TABLE IF NOT EXISTS legacy AS SELECT CAST(BYTEA '\xff' AS text) AS name"""


class OddTable(OnPostgres):
    """One of its tables holds text that is not UTF-8."""

    def write(self, context, text):
        super().write(context, text)
        self.database.run(NOT_UTF8)

    def erase(self, context):
        self.database.run("DELETE FROM notes WHERE owner = :c", c=context)


class OddTableWhenEmpty(OnPostgres):
    """Only the store from which added trials start is ever seen with that table."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.log = private / "log"
        if not self.log.exists():
            self.database.run(NOT_UTF8)

    def write(self, context, text):
        super().write(context, text)
        self.database.run("DROP TABLE IF EXISTS legacy")
        with self.log.open("a") as log:
            log.write(f"{context} {text}\n")

    def read(self, context):
        lines = [line.split(" ", 1) for line in self.log.read_text().splitlines()]
        if (texts := super().read(context)) != [text for c, text in lines if c == context]:
            raise Tampered("not what was written")
        return texts


class Tampered(Exception):
    pass


class CopyInAView(OnPostgres):
    def erase(self, context):
        self.database.run("CREATE MATERIALIZED VIEW IF NOT EXISTS old AS SELECT * FROM notes")
        self.database.run("DELETE FROM notes WHERE owner = :c", c=context)


class CopyInAnotherDatabase(OnRedis):
    def write(self, context, text):
        super().write(context, text)
        self.client.copy(f"notes:{context}", f"notes:{context}", destination_db=3, replace=True)

    def erase(self, context):
        self.client.delete(f"notes:{context}")
