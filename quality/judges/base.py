"""The one interface to a language model: a deadline, bounded retries, the daily cap and the cache."""

import json
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from qualitygate.judges.cache import CachedAnswer
from qualitygate.judges.failures import CutOff, Stalled, without_echo
from qualitygate.judges.failures import ProviderError as ProviderError
from qualitygate.judges.tokens import DailyTokens, Tokens, estimate_tokens
from qualitygate.retrying import retrying, within
from qualitygate.settings.judge import JudgeSettings

_LEAST_ANSWER_TOKENS = 500
_LEAST_SHARE_FOR_ANSWER = 0.2  # of the window
_CLEAN_UP_SECONDS = 0.25


@dataclass(frozen=True)
class Request:
    system: str
    context: str
    prompt: str
    schema: dict[str, Any] | None
    reused: bool = False
    was_cut_off: bool = False
    """An earlier answer to it ran out of room."""
    max_tokens: int = 0
    """The room for the answer, thinking included. Set for each attempt."""

    @property
    def user_text(self) -> str:
        return f"{self.context}\n{self.prompt}" if self.context else self.prompt

    @property
    def size(self) -> int:
        """In tokens, erring high."""
        return estimate_tokens(self.system + self.user_text + json.dumps(self.schema))


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: Tokens = field(default_factory=Tokens)
    fault: ProviderError | None = None
    """Why an answer that was paid for cannot be used. `complete` never returns such a reply."""
    data: Any = None
    """The parsed answer, where there is a schema."""
    may_be_cut: bool = False
    """The server may have dropped part of the request, so what the model did not find may still be there."""


@dataclass
class Usage:
    """All that one provider object has cost, failed attempts included."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_answers: int = 0


class Provider(ABC):
    name: ClassVar[str]
    key_variable: ClassVar[str] = ""
    default_model: ClassVar[str] = ""
    default_timeout: ClassVar[float] = 120
    answer_tokens = 16_000

    def __init__(self, settings: JudgeSettings) -> None:
        self.settings = settings
        self.model = settings.model or self.default_model
        self.timeout = settings.timeout or self.default_timeout
        self.usage = Usage()

    @property
    @abstractmethod
    def window(self) -> int:
        """The model's context window, in tokens."""

    @property
    @abstractmethod
    def destination(self) -> str:
        """Where the text goes."""

    @property
    def key(self) -> str:
        return os.environ.get(self.settings.key_env or self.key_variable, "").strip()

    @abstractmethod
    def problem(self) -> str | None:
        """What the user must set before this provider can be asked anything. Sends nothing."""

    def advice(self) -> str | None:
        """What the user could set to get more from it."""
        return None

    @abstractmethod
    def send(self, request: Request, seconds: float) -> Reply:
        """One attempt, which is abandoned after `seconds`. Raises ProviderError where no answer came."""

    def quote(self, message: object, request: Request) -> str:
        """The service's own words, fit to be stored and shown."""
        return without_echo(message, f"{self.key} {request.user_text}")

    def complete(
        self,
        system: str,
        prompt: str,
        schema: dict[str, Any] | None = None,
        *,
        context: str = "",
        parse: Callable[[Any], Any] = lambda data: data,
        remember: bool = False,
        reused: bool = False,
        deadline: float | None = None,
    ) -> Reply:
        """A whole answer, or ProviderError.

        `context` goes before `prompt`. `reused` says that another request will share `system` and `context`, which
        makes the service's cache worth its price. With a `schema`, `Reply.data` is `parse` of the JSON; a ValueError
        from it counts as a malformed answer. `remember` keeps the answer for the same request in future. `deadline`
        replaces the setting of that name.
        """
        if problem := self.problem():
            raise ProviderError(problem)

        def read(reply: Reply) -> Reply:
            if reply.fault:
                raise reply.fault
            if not reply.text.strip():
                raise ProviderError("the answer was empty", retry=True)
            try:
                return replace(reply, data=parse(_json_of(reply.text))) if schema else reply
            except (ValueError, RecursionError):
                raise ProviderError("the answer was malformed", retry=True) from None

        model = self.destination, self.model, self.settings.effort, self.settings.window, self.window
        cached = CachedAnswer(*model, system, context, prompt, schema)
        remember = remember and self.settings.cache
        if remember and (kept := cached.read()):
            with suppress(ProviderError):
                reply = read(Reply(kept.text, may_be_cut=kept.may_be_cut))
                self.usage.cached_answers += 1
                return reply
        request = Request(system, context, prompt, schema, reused)
        reply = self._persist(request, read, deadline or self.settings.deadline)
        if remember:
            cached.write(reply.text, reply.may_be_cut)
        return reply

    def _persist(self, request: Request, read: Callable[[Reply], Reply], seconds: float) -> Reply:
        end, tries = time.monotonic() + seconds, retrying(self.settings.retries + 1, seconds)

        def once() -> Reply:
            nonlocal request
            try:
                return read(self.attempt(request, end))
            except CutOff:
                request = replace(request, was_cut_off=True)
                raise
            except TimeoutError:
                raise ProviderError(f"no whole answer within {seconds:g} seconds") from None

        try:
            return tries(once)
        except ProviderError as error:
            made = tries.statistics["attempt_number"]
            raise ProviderError(f"{error}, after {made} attempts" if made > 1 else str(error)) from None

    def attempt(self, request: Request, end: float) -> Reply:
        """Sends the request once, within the window and the daily cap. `end` is on the monotonic clock."""
        size, window = request.size, self.window
        room = min(self.answer_tokens * (2 if request.was_cut_off else 1), window - size)
        if room < min(self.answer_tokens, window * _LEAST_SHARE_FOR_ANSWER):
            too_large = f"the request, about {size:,} tokens, does not fit a window of {window:,}"
            raise ProviderError("; ".join(filter(None, [too_large, self.advice()])))
        day, cap = DailyTokens(self.name), self.settings.daily_tokens
        if not (reserved := day.reserve(size + min(_LEAST_ANSWER_TOKENS, room), size + room, cap)):
            raise ProviderError(f"the request would pass the daily cap of {cap:,} tokens (judge.daily_tokens)")
        used, seconds = Tokens(), end - time.monotonic()
        self.usage.requests += 1
        try:
            sent = replace(request, max_tokens=reserved - size)
            reply = within(seconds + _CLEAN_UP_SECONDS, lambda: self.send(sent, seconds))
            used = reply.tokens if reply.tokens.total else Tokens(size, estimate_tokens(reply.text))
        except (Stalled, TimeoutError):
            used = Tokens(size)  # the service may well have read it
            raise
        finally:
            day.settle(reserved, self.model, used)
        self.usage.input_tokens += reply.tokens.all_input
        self.usage.output_tokens += reply.tokens.output
        return reply


def _json_of(text: str) -> Any:
    # Servers that ignore the schema tend to put the JSON in a code fence.
    return json.loads(text.strip().removeprefix("```json").strip("`"))
