"""A notes server on the official SDK. It keeps its notes in the SQLite file that NOTES names."""

import os
import sqlite3
from contextlib import closing

from mcp.server import MCPServer
from pydantic import BaseModel

server = MCPServer("notes", version="3.1.4")


class Note(BaseModel):
    id: int
    text: str


class Notes(BaseModel):
    notes: list[Note]


def run(statement, *values):
    with closing(sqlite3.connect(os.environ["NOTES"])) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY AUTOINCREMENT, user, text)"
        )
        return database.execute(statement, values).fetchall()


@server.tool()
def add_note(user: str, text: str) -> int:
    return run("INSERT INTO notes (user, text) VALUES (?, ?) RETURNING id", user, text)[0][0]


@server.tool()
def list_notes(user: str, limit: int = 10) -> Notes:
    rows = run("SELECT id, text FROM notes WHERE user = ? ORDER BY id DESC LIMIT ?", user, limit)
    return Notes(notes=[Note(id=id, text=text) for id, text in rows])


@server.tool()
def delete_note(user: str, note_id: int) -> str:
    run("DELETE FROM notes WHERE user = ? AND id = ?", user, note_id)
    return "Deleted."


@server.tool()
def forget_user(user: str) -> str:
    run("DELETE FROM notes WHERE user = ?", user)
    return "Forgotten."


server.run()
