"""Any server that speaks OpenAI's chat completions, such as Ollama or llama-server."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from qualitygate.judges.base import Provider, Reply, Request
from qualitygate.judges.failures import CutOff, ProviderError, Stalled, refusal, status_error
from qualitygate.judges.servers import ModelHost
from qualitygate.judges.tokens import Tokens

if TYPE_CHECKING:
    from requests import Response

_ASSUMED_WINDOW = 32_768
_SMALL_WINDOW = 4_096  # what Ollama and LM Studio give a model unless told otherwise
# No tokenizer packs ordinary text this tightly, so a lower count means that the server dropped part of the prompt.
_MOST_CHARACTERS_PER_TOKEN = 6
_KEPT_TOKENS = 8  # a server that cuts the prompt to a length keeps a few tokens more or fewer
# OpenAI advises 25,000 tokens or more for a reasoning model's answer. None of them has a smaller window than this.
_REASONING_ANSWER_TOKENS, _REASONING_WINDOW = 32_000, 128_000


class _WantsCompletionTokens(ProviderError):
    """How OpenAI's reasoning models, at any host, make themselves known."""


class OpenAiCompatible(Provider):
    name = "openai"
    key_variable = "OPENAI_API_KEY"
    default_timeout = 300  # these servers send nothing while they read the prompt, and OpenAI's while they reason
    _is_reasoning = False

    @property
    def window(self) -> int:
        known = [window for window in (self.settings.window, self._stated_window) if window]
        return min(known, default=_REASONING_WINDOW if self._is_reasoning else _ASSUMED_WINDOW)

    @cached_property
    def _stated_window(self) -> int | None:
        return None if self.problem() else ModelHost(self.destination, self.key).window(self.model, self.timeout)

    @property
    def _knows_window(self) -> bool:
        """Or need not, as OpenAI refuses a request that is too long."""
        is_openai = self._is_reasoning or urlsplit(self.destination).hostname == "api.openai.com"
        return bool(is_openai or self.settings.window or self._stated_window)

    @property
    def destination(self) -> str:
        # No default: someone who means a server on this machine must never reach another by leaving this out.
        return (self.settings.base_url or os.environ.get("OPENAI_BASE_URL", "")).rstrip("/")

    def problem(self) -> str | None:
        if not self.destination:
            return "set judge.base_url or OPENAI_BASE_URL, such as http://127.0.0.1:11434/v1 for Ollama"
        return None if self.model else 'name the model, as in judge = "openai:MODEL"'

    def advice(self) -> str | None:
        if not self._knows_window:
            return "the server does not state its window, so it may drop text unseen; set judge.window to it"
        if self._stated_window and self._stated_window < (self.settings.window or _ASSUMED_WINDOW):
            return (
                f"the server gives this model {self._stated_window:,} tokens; "
                "raise that with OLLAMA_CONTEXT_LENGTH, or llama-server's --ctx-size"
            )
        return None

    def attempt(self, request: Request, end: float) -> Reply:
        try:
            return super().attempt(request, end)
        except _WantsCompletionTokens:
            self._is_reasoning, self.answer_tokens = True, _REASONING_ANSWER_TOKENS
            return super().attempt(request, end)

    def send(self, request: Request, seconds: float) -> Reply:
        import requests
        import urllib3

        url, body = f"{self.destination}/chat/completions", self._body(request)
        try:
            with (
                ModelHost(self.destination, self.key).session() as session,
                session.post(url, json=body, stream=True, timeout=self.timeout, allow_redirects=False) as response,
            ):
                if response.status_code != 200:
                    raise self._error(response, _json_or_nothing(response), request)
                return self._reply(response, request)
        except (json.JSONDecodeError, LookupError, TypeError, AttributeError):
            raise ProviderError("the reply was not a chat completion", retry=True) from None
        except (requests.RequestException, ValueError) as error:
            # requests calls a timeout in the middle of the body a ConnectionError.
            if isinstance(error, requests.Timeout) or isinstance(
                error.__context__, urllib3.exceptions.ReadTimeoutError
            ):
                raise Stalled(self.timeout) from None
            raise ProviderError("the service could not be reached, or hung up", retry=True) from None

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self.model, "stream": True, "stream_options": {"include_usage": True}}
        # Ollama reads only the older name for the limit.
        body["max_completion_tokens" if self._is_reasoning else "max_tokens"] = request.max_tokens
        system = request.system
        if request.schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": request.schema},
            }
            # Local servers constrain the answer by the schema without showing it to the model.
            system += f"\nAnswer with JSON of this schema: {json.dumps(request.schema, separators=(',', ':'))}"
        if self.settings.effort:
            body["reasoning_effort"] = self.settings.effort
        body["messages"] = [{"role": "system", "content": system}, {"role": "user", "content": request.user_text}]
        return body

    def _error(self, response: "Response", body: Any, request: Request) -> ProviderError:
        error = body.get("error", body) if isinstance(body, dict) else {}
        error = error if isinstance(error, dict) else {"message": error}
        if response.status_code == 400 and not self._is_reasoning and "max_completion_tokens" in str(error):
            return _WantsCompletionTokens("the model takes no max_tokens")
        said = self.quote(error.get("message"), request)
        return status_error(response.status_code, response.headers, [error.get("type"), error.get("code")], said)

    def _reply(self, response: "Response", request: Request) -> Reply:
        text, refused, finish, usage = "", "", None, dict[str, Any]()
        for chunk in _chunks(response):
            if chunk.get("error"):
                raise self._error(response, chunk, request)
            usage = chunk.get("usage") or usage
            for choice in chunk.get("choices") or []:
                said = choice.get("delta") or choice.get("message") or {}
                text += said.get("content") or ""
                refused += said.get("refusal") or ""
                finish = choice.get("finish_reason") or finish
        read = int(usage.get("prompt_tokens") or 0)
        cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        tokens, fault = Tokens(read - cached, int(usage.get("completion_tokens") or 0), cached), None
        if refused or finish == "content_filter":
            fault = refusal(None if refused else finish, self.quote(refused, request))
        elif not finish:
            fault = ProviderError("the reply was not a chat completion, or broke off", retry=True)
        elif finish != "stop":
            fault = CutOff()
        return Reply(text, tokens, fault, may_be_cut=self._may_be_cut(request, tokens))

    def _may_be_cut(self, request: Request, tokens: Tokens) -> bool:
        """Ollama and LM Studio drop what does not fit and report no error, but count only what they kept."""
        read = tokens.all_input
        usual = (_SMALL_WINDOW // 2 << doublings for doublings in range(7))
        limits = [self._stated_window, self._stated_window // 2] if self._stated_window else usual
        return (
            0 < read < len(request.system + request.user_text) / _MOST_CHARACTERS_PER_TOKEN
            or any(abs(read - limit) <= _KEPT_TOKENS for limit in limits)
            or tokens.total > self.window
            or (not self._knows_window and request.size > _SMALL_WINDOW)
        )


def _chunks(response: "Response") -> Iterator[Any]:
    if "event-stream" not in response.headers.get("content-type", ""):
        yield json.loads(response.content)  # a server that does not stream
        return
    for line in response.iter_lines():
        if line.startswith(b"data:") and (data := line[5:].strip()) != b"[DONE]":
            yield json.loads(data)


def _json_or_nothing(response: "Response") -> Any:
    with suppress(ValueError):
        return response.json()
    return None
