"""What the recording proxy adds to a request, and what a large trace costs: `uv run python benchmarks/traces.py`."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from qualitygate.agents.recording.log import Log
from qualitygate.agents.recording.proxy import proxy

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from agent_traces import claude_stream, lines
from scripted_model import ScriptedModel

FACT = "The harbour crane lifted 412 containers."
WORDS = "berth cargo pilot tide quay vessel freight customs rail depot survey fog dredger tariff fleet crew".split()  # noqa: SIM905


def first_byte_ms(client: httpx.Client, url: str, body: bytes) -> float:
    started = time.perf_counter()
    with client.stream("POST", f"{url}/v1/messages", content=body) as answer:
        arrivals = [time.perf_counter() for _ in answer.iter_raw()]
    return (arrivals[0] - started) * 1000


def time_proxy() -> None:
    with ScriptedModel() as model, proxy({"URL": model.url}, Log()) as addresses, httpx.Client() as client:
        for size in (1_000, 1_000_000):
            for stream in (False, True):
                body = json.dumps({"stream": stream, "messages": [{"role": "user", "content": "x" * size}]}).encode()
                added = [
                    first_byte_ms(client, addresses["URL"], body) - first_byte_ms(client, model.url, body)
                    for _ in range(100)
                ]
                print(f"{size:>9,} bytes, stream={stream}: {statistics.median(added):.1f} ms added to the first byte")


def page(rng: random.Random) -> str:
    sentences = (f"The {' '.join(rng.sample(WORDS, 12))} rose by {rng.randrange(9999)}." for _ in range(200))
    return "\n\n".join(sentences)


def table(rng: random.Random) -> str:
    rows = ({"id": rng.randrange(10**9), "what": rng.choice(WORDS), "tonnes": rng.randrange(9999)} for _ in range(300))
    return json.dumps(list(rows))


def calls(result: Callable[[random.Random], str], megabytes: float) -> Iterator[tuple[str, dict[str, str], str]]:
    rng, size = random.Random(1), 0
    while size < megabytes * 1e6:
        text = result(rng)
        size += len(json.dumps(text)) + 400
        yield "fetch", {"url": f"https://port.example/{size}"}, text
    yield "Bash", {"command": "./log"}, FACT


def with_copies(made: list[tuple[str, dict[str, str], str]], answer: str) -> str:
    """As Claude Code writes a stream: each result once as the model got it, and once more beside that."""
    events = list(map(json.loads, claude_stream(made, answer).splitlines()))
    for event in events:
        if event["type"] == "user":
            event["tool_use_result"] = {"stdout": event["message"]["content"][0]["content"]}
    return lines(events)


def time_traces() -> None:
    for megabytes in (5, 50):
        for result, written in (
            (page, with_copies),
            (table, with_copies),
            (page, claude_stream),
            (table, claude_stream),
        ):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "run.jsonl").write_text(
                    written(list(calls(result, megabytes / (2 if written is with_copies else 1))), FACT)
                )
                command = [sys.executable, "-m", "qualitygate.cli", "check", "--trace", "run.jsonl", "--judge", "none"]
                process = subprocess.Popen(
                    command, cwd=folder, env=os.environ | {"QUALITYGATE_HOME": folder}, stdout=subprocess.DEVNULL
                )
                _, status, usage = os.wait4(process.pid, 0)
                if status:
                    sys.exit("the check failed")
                seconds = usage.ru_utime + usage.ru_stime
                each = "twice" if written is with_copies else "once"
                cost = f"{seconds:.1f} s of CPU, {usage.ru_maxrss / 1000:.0f} MB"
                print(f"{megabytes} MB of {result.__name__}s, each {each}: {cost}")


if __name__ == "__main__":
    time_traces()  # first, since a child's peak memory starts at its parent's
    time_proxy()
