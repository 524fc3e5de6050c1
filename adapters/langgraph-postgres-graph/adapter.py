"""A context is a thread of a compiled graph, and each write is one turn of it."""

from pathlib import Path
from typing import Any

from langchain_core.messages import HumanMessage, RemoveMessage
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import START, MessagesState, StateGraph
from psycopg import Connection
from psycopg.rows import dict_row


def thread(context: str) -> Any:
    return {"configurable": {"thread_id": context}}


class PostgresGraph:
    def __init__(self, store: Path, private: Path) -> None:
        url = (private / "url").read_text()
        self.saver = PostgresSaver(Connection.connect(url, autocommit=True, row_factory=dict_row))
        self.saver.setup()
        builder = StateGraph(MessagesState).add_node("agent", lambda state: {})
        self.graph = builder.add_edge(START, "agent").compile(checkpointer=self.saver)

    def write(self, context: str, text: str) -> str:
        state = self.graph.invoke({"messages": [HumanMessage(text)]}, thread(context))
        return str(state["messages"][-1].id)

    def read(self, context: str) -> list[dict[str, Any]]:
        messages = self.graph.get_state(thread(context)).values.get("messages", [])
        return [{"text": each.content, "labels": {"type": each.type}} for each in messages]

    def erase(self, context: str) -> None:
        self.saver.delete_thread(context)

    def update_record(self, context: str, id: str, text: str) -> None:
        self.graph.update_state(thread(context), {"messages": [HumanMessage(text, id=id)]})

    def delete_record(self, context: str, id: str) -> None:
        self.graph.update_state(thread(context), {"messages": [RemoveMessage(id)]})

    def close(self) -> None:
        self.saver.conn.close()
