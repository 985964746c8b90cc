"""The judges that `qualitygate init` offers on this machine, and how its choice is written down."""

import os
import shutil
from dataclasses import dataclass
from urllib.parse import urlsplit

import tomlkit

from qualitygate.judges.credentials import claude_credentials
from qualitygate.judges.local import unavailable
from qualitygate.judges.servers import ModelHost
from qualitygate.settings.base import validated
from qualitygate.settings.judge import JudgeSettings

_OLLAMA_PORT = 11434
_MOST_OLLAMA_MODELS = 3
_EVERYTHING = "reports, rules and sources, mail and holdings included"
_READS = "changed meanings, wrong figures and sums, and rules in plain English"


@dataclass(frozen=True)
class Offer:
    judge: str
    """As `--judge` takes it."""
    found: str
    sends: str
    catches: str
    costs: str


def offers() -> list[Offer]:
    """The first is the default, and sends no mail or holdings anywhere."""
    claude, has_local = claude_credentials(JudgeSettings()), not unavailable()
    per_token = "Anthropic's price for a few thousand to some tens of thousands of tokens a report; `stats` adds it up"
    found = []
    if claude and has_local:
        sends = "articles and their report to Anthropic; mail and holdings stay with the local model"
        found.append(Offer("auto", f"found {claude}", sends, "as claude for news, as local for the rest", per_token))
    if has_local:
        catches = "what code can prove; it confirms paraphrases and points at some doubtful claims"
        found.append(Offer("local", "a small model", "nothing", catches, "one download of 870 MB, and CPU time"))
    catches = "stale data, and wrong figures that code can prove; most claims stay unconfirmed"
    found.append(Offer("none", "code alone", "nothing", catches, "nothing"))
    credentials = f"found {claude}" if claude else "needs ANTHROPIC_API_KEY, which is not set"
    found.append(Offer("claude", credentials, f"{_EVERYTHING}, to Anthropic", f"the most: {_READS}", per_token))
    if shutil.which("claude"):
        sends, costs = f"{_EVERYTHING}, to Anthropic", "part of the allowance of the plan that it is logged in to"
        found.append(Offer("claude-cli", "found the `claude` program", sends, "as claude", costs))
    if address := ollama_address():
        server = ModelHost(address)
        # Ollama passes a "cloud" model's requests on to its makers, and an embedding model cannot answer.
        models = [name for name in server.models() if not name.endswith("cloud") and "embed" not in name]
        for model in models[:_MOST_OLLAMA_MODELS]:
            sends = "nothing" if server.is_this_machine else f"{_EVERYTHING}, to {address}"
            costs = "time and memory; start Ollama with OLLAMA_CONTEXT_LENGTH=32768"
            found.append(Offer(f"openai:{model}", "found in Ollama", sends, f"{_READS}, as well as it reads", costs))
    return found


def ollama_address() -> str | None:
    """None where there is no sign of Ollama."""
    host = os.environ.get("OLLAMA_HOST", "").strip()
    if not (host or shutil.which("ollama")):
        return None
    if "://" in host:
        return f"{host.rstrip('/')}/v1"
    try:
        parts = urlsplit(f"//{host}")
        name = parts.hostname if parts.hostname not in (None, "0.0.0.0", "::") else "127.0.0.1"
        return f"http://{f'[{name}]' if ':' in str(name) else name}:{parts.port or _OLLAMA_PORT}/v1"
    except ValueError:
        return None


def with_judge(config: str, judge: str, base_url: str | None = None) -> str:
    """The configuration with one judge for all its agents. `auto` leaves each its own."""
    chosen = validated(JudgeSettings, judge, "--judge")
    if chosen.name == "auto":
        return config
    document = tomlkit.parse(config)
    for agent in document["agents"].values():
        del agent["judge"]
    table = tomlkit.inline_table()
    table.update(name=chosen.name, model=chosen.model or "", base_url=base_url or "")
    document["judge"] = table if base_url else judge
    return tomlkit.dumps(document)
