"""The protocol against a real server. The model is far too small to judge, so nothing here is about accuracy."""

import pytest
from llama_server import WINDOW, llama_server

from qualitygate.judges.base import ProviderError
from qualitygate.judges.providers import provider_for
from qualitygate.settings.judge import JudgeSettings

SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string", "enum": ["Paris", "Lima"]}},
    "required": ["city"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def settings():
    with llama_server() as address:
        yield JudgeSettings(name="openai", model="any-name", base_url=address, window=32_768)


def test_an_answer_is_streamed_in_the_schema_and_counted(settings):
    provider = provider_for(settings)
    reply = provider.complete("Be brief.", "Name the capital of France.", SCHEMA)
    assert reply.data["city"] in ("Paris", "Lima") and not reply.may_be_cut
    assert provider.usage.input_tokens > provider.usage.output_tokens > 0


def test_the_servers_own_window_is_found(settings):
    assert provider_for(settings).window == WINDOW


def test_text_that_is_denser_than_the_estimate_gets_the_servers_own_refusal(settings):
    with pytest.raises(ProviderError, match="exceeds the available context size"):
        provider_for(settings).complete("Be brief.", "q;z," * 1_500)


def test_an_answer_that_runs_out_of_room_is_no_answer(settings):
    provider = provider_for(settings.model_copy(update={"retries": 0}))
    provider.answer_tokens = 2
    with pytest.raises(ProviderError, match="cut off"):
        provider.complete("Be brief.", "Name the capital of France.", SCHEMA)
