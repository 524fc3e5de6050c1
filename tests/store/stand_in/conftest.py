import openai
import pytest

from memsuite_core.store.stand_in.server import StandIn
from memsuite_core.target.llm import Llm


@pytest.fixture
def serve():
    """Starts a stand-in with these keys, after these texts were written to its store."""
    started = []

    def start(*written, **keys):
        started.append(stand_in := StandIn(Llm.model_validate(keys)))
        for text in written:
            stand_in.facts.add(text)
        return stand_in

    yield start
    for stand_in in started:
        stand_in.stop()


@pytest.fixture
def connect(serve):
    """As `serve`, but gives OpenAI's own client for it."""
    with openai.DefaultHttpxClient(trust_env=False, verify=False) as http:
        yield lambda *written, **keys: openai.OpenAI(
            base_url=serve(*written, **keys).url, api_key="none", max_retries=0, http_client=http
        )
