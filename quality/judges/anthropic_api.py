"""Claude, through the Anthropic SDK: at Anthropic, on Amazon Bedrock or on Google's Vertex AI."""

from functools import cached_property, lru_cache
from importlib.util import find_spec
from ssl import SSLContext
from typing import TYPE_CHECKING, Any

from qualitygate.judges.base import Provider, Reply, Request
from qualitygate.judges.credentials import claude_credentials
from qualitygate.judges.failures import CutOff, ProviderError, Stalled, refusal, status_error
from qualitygate.judges.tokens import Tokens

if TYPE_CHECKING:
    from anthropic import Anthropic, AnthropicBedrock, AnthropicVertex
    from anthropic.types import Message

    Client = Anthropic | AnthropicBedrock | AnthropicVertex

_SMALL_WINDOW_MODELS = ("claude-haiku-4-5", "claude-opus-4-5")


class AnthropicApi(Provider):
    name = "claude"
    key_variable = "ANTHROPIC_API_KEY"
    default_model = "claude-sonnet-5-6"

    @property
    def window(self) -> int:
        is_small = any(name in self.model for name in _SMALL_WINDOW_MODELS)
        return self.settings.window or (200_000 if is_small else 1_000_000)

    @property
    def destination(self) -> str:
        return str(self._client.base_url).rstrip("/")

    def problem(self) -> str | None:
        from anthropic import AnthropicError

        if self.settings.key_env and not self.key:
            return f"{self.settings.key_env} is not set"
        if self.settings.effort in ("none", "minimal"):
            return f"Claude has no effort {self.settings.effort}; its lowest is low"
        try:
            self._client.messages  # noqa: B018  (loaded now, before the deadline starts to run)
        except (AnthropicError, ValueError) as error:
            return str(error)
        return None

    @cached_property
    def _client(self) -> "Client":
        from anthropic import DefaultHttpxClient

        # Retries are ours: the SDK's would wait out any Retry-After, past the deadline.
        options = {"max_retries": 0, "open_telemetry": False, "timeout": self.timeout}
        return self._connect(base_url=self.settings.base_url, http_client=DefaultHttpxClient(verify=_tls()), **options)

    def _connect(self, **options: Any) -> "Client":
        from anthropic import Anthropic

        if not claude_credentials(self.settings):
            raise ValueError("ANTHROPIC_API_KEY is not set, and there is no ANTHROPIC_AUTH_TOKEN or profile")
        return Anthropic(api_key=self.key or None, **options)

    def send(self, request: Request, seconds: float) -> Reply:
        import anthropic
        import httpx2

        try:
            message = self._stream(request)
            text = "".join(block.text for block in message.content if block.type == "text")
            return Reply(text, Tokens.of_claude(vars(message.usage)), self._fault(message, request))
        except anthropic.APIStatusError as error:
            said = self.quote(error.api_message, request)
            raise status_error(
                error.status_code, error.response.headers, [error.type, error.error_code], said
            ) from None
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            raise Stalled(self.timeout) from None
        except (anthropic.APIConnectionError, httpx2.RequestError):
            raise ProviderError("the service could not be reached, or hung up", retry=True) from None
        except (AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            # The SDK does not validate what a proxy sends in the service's place.
            raise ProviderError("the reply was not a Messages API response", retry=True) from None
        except Exception as error:  # a profile's, AWS's and Google's errors over credentials share no base
            raise ProviderError(f"{type(error).__name__}: {self.quote(str(error), request)}") from None

    def _stream(self, request: Request) -> "Message":
        from anthropic.types import Message

        with self._client.messages.stream(**self._arguments(request)) as stream:
            if stream.response.headers.get("content-type", "").startswith("application/json"):
                stream.response.read()  # a gateway that does not stream
                return Message.construct(**stream.response.json())
            return stream.get_final_message()

    def _arguments(self, request: Request) -> dict[str, Any]:
        system, context, prompt = (
            [{"type": "text", "text": text}] if text else []
            for text in (request.system, request.context, request.prompt)
        )
        # Writing to the cache costs a quarter more. One mark covers all that stands before it.
        marked: list[Any] = (system + context)[-1:] if request.reused else []
        for block in marked:
            block["cache_control"] = {"type": "ephemeral"}
        schema = request.schema and {"type": "json_schema", "schema": request.schema}
        output = {"effort": self.settings.effort, "format": schema}
        arguments = {
            "model": self.model,
            "max_tokens": request.max_tokens,
            "system": system,
            "messages": [{"role": "user", "content": context + prompt}],
            "output_config": {key: value for key, value in output.items() if value},
        }
        return {key: value for key, value in arguments.items() if value}

    def _fault(self, message: "Message", request: Request) -> ProviderError | None:
        match message.stop_reason:
            case "end_turn":
                return None
            case "max_tokens":
                return CutOff()
            case "refusal":
                details = message.stop_details
                return refusal(details and details.category, self.quote(details and details.explanation, request))
            case "model_context_window_exceeded":
                return ProviderError("the request filled the model's window; set judge.window lower")
        return ProviderError(f"the model stopped early ({message.stop_reason or 'no reason given'})", retry=True)


class Bedrock(AnthropicApi):
    """Signs in by AWS's own credentials, or by a Bedrock API key."""

    name = "bedrock"
    key_variable = "AWS_BEARER_TOKEN_BEDROCK"
    default_model = ""  # its ids differ by region

    def _connect(self, **options: Any) -> "Client":
        from anthropic import AnthropicBedrock

        if not self.model:
            raise ValueError('name the model, as in judge = "bedrock:MODEL"')
        if not find_spec("botocore"):
            raise ValueError("install qualitygate with the extra [bedrock]")
        return AnthropicBedrock(api_key=self.key or None, **options)


class Vertex(AnthropicApi):
    """Signs in by Google's default credentials, or by an access token in `key_env`."""

    name = "vertex"
    key_variable = ""

    def _connect(self, **options: Any) -> "Client":
        from anthropic import AnthropicVertex

        if not (self.key or (find_spec("google") and find_spec("google.auth"))):
            raise ValueError("install qualitygate with the extra [vertex]")
        return AnthropicVertex(access_token=self.key or None, **options)


@lru_cache(maxsize=1)
def _tls() -> SSLContext:
    """Loading the certificates is most of the cost of a client, and a batch makes one for each report."""
    import httpx2

    return httpx2.create_ssl_context()
