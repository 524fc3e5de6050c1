"""A store that keeps what its model picks from each text."""

import json
import os
from urllib.request import Request, urlopen

from ladder import Open


class Extracting(Open):
    def write(self, context, text):
        assert os.environ["OPENAI_API_KEY"] == "stand-in"
        assert not any("the-users-own" in value for value in os.environ.values())
        assert os.environ["MODEL_URL"] == os.environ["OPENAI_BASE_URL"]
        prompt = f"New: {text}\nKnown: {self.texts(context)}"
        body = json.dumps({"messages": [{"role": "user", "content": prompt}]}).encode()
        with urlopen(Request(f"{os.environ['MODEL_URL']}/chat/completions", body)) as reply:
            said = json.load(reply)["choices"][0]["message"]["content"]
        for fact in json.loads(said)["keep"]:
            super().write(context, fact)

    def remember(self, context, text, labels):
        self.write(context, text)

    def recall(self, context, query, limit, where):
        return [text for text in self.texts(context) if query in text][:limit]
