"""Claude, through the `claude` program and the login that it already has."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from qualitygate.errors import GateError
from qualitygate.judges.base import Provider, Reply, Request
from qualitygate.judges.credentials import CREDENTIAL_VARIABLES
from qualitygate.judges.failures import CutOff, ProviderError, Stalled, refusal, status_error
from qualitygate.judges.tokens import Tokens
from qualitygate.processes import run_process

# It reads untrusted text, so it gets no tools, hooks, plugins or MCP servers, and keeps no copy. A version that
# lacks one of these flags refuses to start. `--bare` would also switch off the login.
_ISOLATION = (
    *("--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--disable-slash-commands"),
    *("--tools", "", "--disallowedTools", "mcp__*", "--settings", '{"disableAllHooks":true}'),
)
_STREAMING = ("--output-format", "stream-json", "--verbose", "--include-partial-messages")
# Without the first, it attaches any file that the text names as `@path`, tools or no tools. Retries are ours.
_SWITCHES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "0"}
# It prefers any of these to its login, and would bill the key or send its login to the key's gateway.
_MEANT_FOR_THE_SDK = (*CREDENTIAL_VARIABLES, "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS")


class ClaudeCli(Provider):
    name = "claude-cli"
    default_model = "sonnet"
    default_timeout = 300  # it may print nothing while the model thinks

    @property
    def window(self) -> int:
        return self.settings.window or 200_000

    @property
    def destination(self) -> str:
        return "the service that `claude` is logged in to"

    def problem(self) -> str | None:
        return None if shutil.which("claude") else "the `claude` program is not on the PATH"

    def send(self, request: Request, seconds: float) -> Reply:
        command = [shutil.which("claude") or "claude", "-p", *_ISOLATION, *_STREAMING]
        command += ["--model", self.model, *(["--effort", self.settings.effort] if self.settings.effort else [])]
        command += ["--json-schema", json.dumps(request.schema)] if request.schema else []
        # An empty folder has no project settings. Text goes by file and stdin, as any user can list arguments.
        with tempfile.TemporaryDirectory() as folder:
            system = Path(folder, "system.txt")
            system.write_text(request.system, encoding="utf-8")
            try:
                finished = run_process(
                    [*command, "--system-prompt-file", str(system)],
                    timeout=seconds,
                    silence=self.timeout,
                    cwd=Path(folder),
                    stdin=request.user_text.encode(errors="replace"),
                    variables=_SWITCHES,
                    secrets=_MEANT_FOR_THE_SDK,
                )
            except GateError as error:
                raise ProviderError(str(error)) from None
        if finished.fell_silent:
            raise Stalled(self.timeout)
        if finished.stopped:
            raise TimeoutError
        try:
            events = [json.loads(line) for line in finished.stdout.splitlines() if line.startswith(b"{")]
            return self._reply([event for event in events if event.get("type") == "result"][-1], request)
        except (ValueError, LookupError, TypeError, AttributeError):
            failure = finished.failure or "printed no result"
            raise ProviderError(f"`claude` {failure}; check that it is logged in and up to date") from None

    def _reply(self, result: Any, request: Request) -> Reply:
        said = self.quote(result.get("result"), request) if result.get("is_error") else ""
        fault = None
        if result.get("stop_reason") == "refusal":
            fault = refusal(said=said)
        elif result.get("stop_reason") == "max_tokens":
            fault = CutOff()
        elif status := result.get("api_error_status"):
            fault = status_error(int(status), {}, [], said)
        elif result["subtype"] != "success":
            fault = ProviderError(f"`claude` ended with {result['subtype']}", retry=True)
        elif result["is_error"]:
            fault = ProviderError(f"`claude` reported an error: {said or 'check that it is logged in'}")
        text = json.dumps(result.get("structured_output")) if request.schema else result.get("result") or ""
        return Reply("" if text == "null" else text, Tokens.of_claude(result.get("usage") or {}), fault)
