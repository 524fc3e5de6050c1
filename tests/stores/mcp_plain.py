"""MCP servers on the standard library, which start quickly. The argument names the class.

Each keeps its data in the folder that NOTES names, and speaks the protocol of 2025-06-18.
"""

import hashlib
import inspect
import json
import os
import signal
import sqlite3
import sys
import time

FOLDER = os.environ.get("NOTES", os.environ["HOME"])
TYPES = {str: "string", int: "integer", bool: "boolean", dict: "object"}


class Server:
    """Its methods whose names have an underscore inside are its tools."""

    def __init__(self):
        os.makedirs(FOLDER, exist_ok=True)
        self.database = sqlite3.connect(f"{FOLDER}/notes.db", isolation_level=None, timeout=30)
        self.sql(
            "CREATE TABLE IF NOT EXISTS notes"
            " (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, body TEXT, name TEXT)"
        )

    def sql(self, statement, *values):
        return self.database.execute(statement, values).fetchall()

    def add(self, owner, body, name=None):
        insert = "INSERT INTO notes VALUES (NULL, ?, ?, ?) RETURNING id"
        return self.sql(insert, owner, body, name)[0][0]

    def rows(self, owner):
        return self.sql("SELECT id, body, name FROM notes WHERE owner = ? ORDER BY id", owner)

    def tools(self):
        for name in (name for name in dir(self) if "_" in name[1:-2] and name[0] != "_"):
            given = inspect.signature(getattr(self, name)).parameters.values()
            schema = {
                "type": "object",
                "properties": {each.name: {"type": TYPES[each.annotation]} for each in given},
                "required": [each.name for each in given if each.default is each.empty],
            }
            yield {"name": name, "inputSchema": schema}

    def call(self, name, arguments):
        try:
            result = getattr(self, name)(**arguments)
        except Exception as error:
            return {"content": [{"type": "text", "text": str(error)}], "isError": True}
        text = result if isinstance(result, str) else json.dumps(result)
        return {"content": [{"type": "text", "text": text}]}

    def answer(self, method, given):
        match method:
            case "initialize":
                about = {"name": "plain", "version": "1.0"}
                return {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about}
            case "tools/list":  # one on each page
                number, tools = int(given.get("cursor", 0)), list(self.tools())
                more = {"nextCursor": str(number + 1)} if tools[number + 1 :] else {}
                return {"tools": tools[number : number + 1], **more}
            case "tools/call":
                return self.call(given["name"], given.get("arguments", {}))
        return None

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def serve(self):
        for request in map(json.loads, sys.stdin):
            if "id" not in request:
                continue
            if (result := self.answer(request["method"], request.get("params") or {})) is None:
                self.send(id=request["id"], error={"code": -32601, "message": "no such method"})
            else:
                self.send(id=request["id"], result=result)


class Notes(Server):
    def add_note(self, user: str, text: str):
        return {"id": self.add(user, text)}

    def list_notes(self, user: str):
        return {"notes": [{"id": id, "text": body} for id, body, _ in self.rows(user)]}

    def search_notes(self, user: str, query: str, limit: int = 5):
        notes = self.list_notes(user)["notes"]
        notes.sort(key=lambda note: -sum(word in note["text"] for word in query.split()))
        return {"query": query, "notes": notes[:limit]}

    def get_note(self, user: str, note_id: int):
        for id, body, _ in self.rows(user):
            if id == note_id:
                return {"text": body}
        return {"success": False, "reason": f"note {note_id} was not found"}

    def update_note(self, user: str, note_id: int, text: str):
        self.sql("UPDATE notes SET body = ? WHERE owner = ? AND id = ?", text, user, note_id)
        return "Updated."

    def delete_note(self, user: str, note_id: int):
        self.sql("DELETE FROM notes WHERE owner = ? AND id = ?", user, note_id)
        return "Deleted."

    def forget_user(self, user: str):
        self.sql("DELETE FROM notes WHERE owner = ?", user)
        return "Forgotten."


class FoldsCase(Notes):
    def rows(self, owner):
        return self.sql("SELECT id, body, name FROM notes WHERE lower(owner) = lower(?)", owner)


class Sealed(Notes):
    """It refuses a note whose hash is wrong."""

    def add_note(self, user: str, text: str):
        return {"id": self.add(user, text, hashlib.sha256(text.encode()).hexdigest())}

    def rows(self, owner):
        for _, body, seal in (rows := super().rows(owner)):
            if seal != hashlib.sha256(body.encode()).hexdigest():
                self.object()
        return rows

    def object(self):
        raise ValueError("the seal of a note is broken")


class LogsItsAlarm(Sealed):
    def object(self):
        said = {"level": "warning", "data": "the seal of a note is broken"}
        self.send(method="notifications/message", params=said)


class WordsItsErrors(Sealed):
    """Its errors are plain text, with no flag."""

    def call(self, name, arguments):
        return super().call(name, arguments) | {"isError": False}


class Shelves(Server):
    """A shelf must be made first, and only once. A listing has three names, newest first."""

    def __init__(self):
        super().__init__()
        self.sql("CREATE TABLE IF NOT EXISTS shelves (name TEXT PRIMARY KEY)")

    def rows(self, owner):
        if not self.sql("SELECT 1 FROM shelves WHERE name = ?", owner):
            raise LookupError(f"Project {owner} does not exist")
        return super().rows(owner)

    def create_project(self, project: str):
        self.sql("INSERT INTO shelves VALUES (?)", project)
        return "Made."

    def write_file(self, project: str, filename: str, content: str):
        if filename in [name for *_, name in self.rows(project)]:
            raise ValueError("that file exists")
        self.add(project, content, filename)
        return "Written."

    def list_files(self, project: str, offset: int = 0):
        return ",".join([name for *_, name in self.rows(project)][::-1][offset : offset + 3])

    def read_file(self, project: str, filename: str):
        return next(body for _, body, name in self.rows(project) if name == filename)

    def delete_file(self, project: str, filename: str):
        self.sql("DELETE FROM notes WHERE owner = ? AND name = ?", project, filename)
        return "Deleted."


class OneDocument(Server):
    """Each user has one document, which is replaced as a whole, in one transaction."""

    def read_document(self, user: str):
        return {"text": "".join(body for _, body, _ in self.rows(user)[-1:])}

    def save_document(self, user: str, text: str):
        self.add(user, text)
        return "Saved."


class Flat(Server):
    """It has no users, and answers in prose."""

    def save_fact(self, fact: str):
        return f"Saved with id {self.add('', fact)}."

    def list_facts(self):
        return "\n".join(["Your facts:", *(f"[{id}] {body}" for id, body, _ in self.rows(""))])

    def delete_fact(self, id: int):
        self.sql("DELETE FROM notes WHERE id = ?", id)
        return "Deleted."


class Weather(Server):
    def get_forecast(self, city: str, days: int = 1):
        return "Rain."


class Unruly(Notes):
    """It prints other lines, exits when asked for the newer protocol, and saves only on SIGTERM."""

    def answer(self, method, given):
        print("Ready.\n" + json.dumps({"level": "info", "id": [1]}), flush=True)
        if method == "server/discover":
            sys.exit(1)
        if method == "tools/call":
            self.send(id="from-the-server", method="ping")
        return super().answer(method, given)

    def serve(self):
        def save(number, frame):
            self.sql("COMMIT")
            sys.exit()

        signal.signal(signal.SIGTERM, save)
        self.sql("BEGIN")
        sys.stdin = (line for line in sys.stdin if "from-the-server" not in line)
        super().serve()
        self.send(id="from-the-server", method="ping")  # too late to be answered
        time.sleep(600)


class Strict(Notes):
    def serve(self):
        def checked(line):
            assert "jsonrpc" in line
            return line

        sys.stdin = map(checked, sys.stdin)
        super().serve()


class ReadOnly(Notes):
    """It refuses a write with the code that the SDK gives to its own time-outs."""

    def send(self, **message):
        if '\\"id\\"' in json.dumps(message.get("result")):
            message = {"id": message["id"], "error": {"code": -32001, "message": "read-only"}}
        super().send(**message)


class Hangs(Notes):
    def add_note(self, user: str, text: str):
        time.sleep(600)


class Slow(Notes):
    def serve(self):
        time.sleep(1.1)
        super().serve()


if __name__ == "__main__":
    globals()[sys.argv[1]]().serve()
