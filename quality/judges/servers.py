"""Asks an OpenAI-compatible server about itself: its models and their real window. Sends none of the user's text."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from qualitygate.retrying import within

if TYPE_CHECKING:
    from requests import Session

_SECONDS_TO_LIST = 10
_WINDOW_KEYS = ("n_ctx", "max_model_len", "context_length", "context_window")  # llama-server, vLLM, hosted services


@dataclass(frozen=True)
class ModelHost:
    address: str
    """Up to and with `/v1`."""
    key: str = ""

    def session(self) -> "Session":
        import requests

        session = requests.Session()
        session.trust_env = not self.is_this_machine  # a proxy would take the text elsewhere
        if self.key:
            session.headers["Authorization"] = f"Bearer {self.key}"
        return session

    def models(self) -> dict[str, dict[str, Any]]:
        """By id. Empty where it does not say."""
        with suppress(LookupError, TypeError):
            return {str(model["id"]): model for model in self._ask(f"{self.address}/models")["data"]}
        return {}

    def window(self, model: str, seconds_to_load: float) -> int | None:
        """What it really gives the model, which may be far less than the model could take."""
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            models = self.models()
            # llama-server has one model, and answers to any name.
            listed = next(iter(models.values())) if len(models) == 1 else models.get(model, {})
            facts = listed | (listed.get("meta") or {})
            stated = next((int(facts[key]) for key in _WINDOW_KEYS if facts.get(key)), None)
            return stated or self._ollama_window(model, seconds_to_load)
        return None

    def _ollama_window(self, model: str, seconds_to_load: float) -> int | None:
        """Ollama tells it only for a model that is loaded, which a request without a prompt does."""
        api = f"{self.address.removesuffix('/v1')}/api"
        if "models" not in self._ask(f"{api}/ps"):
            return None
        self._ask(f"{api}/generate", {"model": model}, seconds_to_load)
        names = model.lower(), f"{model.lower()}:latest"
        loaded = self._ask(f"{api}/ps")["models"]
        return next((int(each["context_length"]) for each in loaded if each["name"].lower() in names), None)

    def _ask(self, url: str, body: dict[str, str] | None = None, seconds: float = _SECONDS_TO_LIST) -> Any:
        def ask() -> Any:
            with self.session() as session:
                reply = session.request(
                    "POST" if body else "GET", url, json=body, timeout=seconds, allow_redirects=False
                )
                return reply.json() if reply.status_code == 200 else {}

        try:
            return within(seconds, ask)
        except (OSError, ValueError):
            return {}

    @property
    def is_this_machine(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        with suppress(ValueError):
            return ip_address(host).is_loopback or ip_address(host).is_unspecified
        return host == "localhost"
