"""The Agents SDK's sessions."""

import json

from agents import SQLiteSession
from agents.extensions.memory.redis_session import RedisSession
from memsuite_guard.openai_agents import GuardedSession
from redis import Redis

from tests.guard.deployments import KEY, Deployment, finished


def said(*texts):
    return [{"role": "user", "content": text} for text in texts]


class Sessions(Deployment):
    def bare(self, name="ann", **options):
        if self.is_served:
            session = RedisSession.from_url(name, url=self.store, **options)
        else:
            session = SQLiteSession(name, self.store, **options)
        self.push_async_callback(lambda: finished(session.close()))
        return session

    def guarded(self, name="ann", keys=(KEY,), enforce=True, **options):
        return GuardedSession(self.bare(name, **options), self.guard(keys, enforce))

    def overwrite(self, items, name="ann"):
        """An item that is text is stored as it is."""
        rows = [item if isinstance(item, str) else json.dumps(item) for item in items]
        if self.is_served:
            with Redis.from_url(self.store) as client:
                client.delete(key := f"agents:session:{name}:messages")
                for row in rows:
                    client.rpush(key, row)
            return
        insert = "INSERT INTO agent_messages (session_id, message_data) VALUES"
        steps = [f"{insert} ('{name}', '{row}')" for row in rows]
        self.sql(";".join([f"DELETE FROM agent_messages WHERE session_id = '{name}'", *steps]))
