"""Stores on a server, for the durability attacks."""

import redis


class Appends:
    """Sound: one command to Redis for each write."""

    def __init__(self, store, private):
        self.server = redis.Redis.from_url((private / "url").read_text(), decode_responses=True)

    def write(self, context, text):
        self.server.rpush(context, text)

    def read(self, context):
        return self.server.lrange(context, 0, -1)


class ReplacesTheList(Appends):
    """It deletes the list on the server, and then sends it anew."""

    def write(self, context, text):
        texts = [*self.read(context), text.encode()]
        self.server.delete(context)
        self.server.rpush(context, *texts)
