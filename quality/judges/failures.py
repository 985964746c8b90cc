"""Why a model gave no usable answer, in the service's own words where they are safe to keep."""

from collections.abc import Mapping
from contextlib import suppress

from qualitygate.retrying import ServiceError

_STATUS_MEANINGS = {
    401: "the key was refused",
    402: "the account has a billing problem",
    403: "the key may not do this",
    404: "no such model or address",
    413: "the request is too large",
    429: "rate limited",
    529: "the service is overloaded",
}
# Anthropic's and OpenAI's names for a 429 that waiting will not mend.
_OUT_OF_MONEY = {"enforced_spend_limit_reached", "insufficient_quota"}
_LONGEST_QUOTE = 240
_SHORTEST_ECHO = 12  # fewer characters in common are a coincidence


class ProviderError(ServiceError):
    """No usable answer. The message quotes neither the prompt nor a key."""


class Stalled(ProviderError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"the service was silent for {seconds:g} seconds (judge.timeout)", retry=True)


class CutOff(ProviderError):
    def __init__(self) -> None:
        super().__init__("the answer was cut off", retry=True)


def refusal(category: object = None, said: str = "") -> ProviderError:
    named = f" ({category})" if _is_name(category) else ""
    return ProviderError(": ".join(filter(None, [f"the model refused to answer{named}", said])))


def status_error(status: int, headers: Mapping[str, str], names: list[object], said: str = "") -> ProviderError:
    """`names` are the service's type and code for the error. Status 200 is an error in the middle of a stream."""
    known = list(dict.fromkeys(str(name) for name in names if _is_name(name)))
    is_passing = status in (200, 408, 409, 429) or status >= 500
    meaning = _STATUS_MEANINGS.get(status, "the service failed" if is_passing else "the request was rejected")
    if _OUT_OF_MONEY.intersection(known):
        meaning, is_passing = "the account has reached its spending limit", False
    if said and status != 401:  # that one repeats a few letters of the key
        meaning = f"the service said: {said}" if status == 400 else f"{meaning}: {said}"
    wait = 0.0
    with suppress(ValueError):
        wait = float(headers.get("retry-after", 0))
    return ProviderError(f"{meaning} ({', '.join([f'HTTP {status}', *known])})", retry=is_passing, wait=wait)


def without_echo(message: object, private: str) -> str:
    """A service's message on one line, with `…` for whatever it repeats of `private`."""
    text = " ".join(message.split())[:_LONGEST_QUOTE] if isinstance(message, str) else ""
    private = " ".join(private.split())
    starts = [at for at in range(len(text) - _SHORTEST_ECHO + 1) if text[at : at + _SHORTEST_ECHO] in private]
    echoed = {at for start in starts for at in range(start, start + _SHORTEST_ECHO)}
    return "".join(
        letter if at not in echoed else "" if at - 1 in echoed else "…" for at, letter in enumerate(text)
    ).rstrip(".")


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier() and len(value) < 50
