"""What one report costs to judge with RAGAS, DeepEval and this gate, against one loopback server, in one run.

    uv venv ../peers
    uv pip install --python ../peers ragas==0.4.3 deepeval==4.3.1 "langchain-community<0.4" anthropic
    uv run benchmarks/peers.py ../peers/bin/python [MORNING...]

A MORNING is a folder with `case.json`, `clean-a.md`, `rules.toml` and `sources/`. The server gives each tool a brief
answer in that tool's own form, finding no fault, after a delay that grows with the answer's length. So this measures
requests, characters and waiting; it says nothing of accuracy, and leaves out any model's thinking.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import qualitygate
from qualitygate.sources.reading import list_files, read_sources
from qualitygate.text.reading import parse_report
from qualitygate.text.words import stems

HERE = Path(__file__).absolute().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from loopback_model import Asked, ModelServer, Raw  # noqa: E402

TOOLS = ("RAGAS", "DeepEval", "qualitygate")
OUTPUT_PRICE = 5
"""An answered character costs this many sent ones."""


@dataclass
class Job:
    report: Path
    sources: Path
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # The peers read no files, so they get the text as the gate reads it, without markup or mail headers.
        documents = [each for source in read_sources(list_files([self.sources])) for each in source.documents]
        self.documents = [
            [passage.text for passage in document.passages]
            + ["|".join(row) for table in document.tables for row in (table.columns, *table.rows)]
            for document in documents
        ]
        self.text = self.report.read_text(encoding="utf-8")
        blocks = parse_report(self.text, self.report.name).blocks
        by_block = ([b.text] if b.kind == "row" else [c.text for c in b.claims] for b in blocks if b.kind != "heading")
        self.statements = [statement for statements in by_block for statement in statements]


@dataclass
class Tally:
    requests: int = 0
    sent: int = 0
    answered: int = 0
    seconds: float = 0

    @property
    def cost(self) -> int:
        return self.sent + OUTPUT_PRICE * self.answered


def _cite_everything(prompt: str) -> dict[str, Any]:
    """For each claim, the two lines with the most of its words, as a judge that finds no fault would cite."""
    lines = {number: set(stems(text)) for number, text in re.findall(r"^(\d+) (.*)", prompt, re.MULTILINE)}
    supported = []
    for number, text in re.findall(r"^\W*C(\d+) (.*)", prompt.partition("<task>")[0], re.MULTILINE):
        words = set(stems(text))
        supported.append(f"{number}:" + ",".join(sorted(lines, key=lambda line: -len(lines[line] & words))[:2]))
    kept = " ".join(re.findall(r"^R(\d+) ", prompt, re.MULTILINE))
    return {"faults": [], "supported": " ".join(supported), "sums": [], "opinion": "", "unsure": "", "kept": kept}


class Model:
    """Answers for the job in hand, and counts."""

    def __init__(self, latency: float, speed: float) -> None:
        self.latency, self.speed = latency, speed
        self.job: Job
        self.tally = Tally()

    def __call__(self, asked: Asked) -> Raw:
        tools, form = asked.body.get("tools"), asked.body.get("output_config", {}).get("format")
        schema = json.dumps(tools or form or "", separators=(",", ":"))
        answer = self._answer(asked, schema)
        size = len(json.dumps(answer, separators=(",", ":"), ensure_ascii=False))
        self.tally.requests += 1
        self.tally.sent += len(asked.system) + len(asked.prompt) + len(schema)
        self.tally.answered += size
        delay = self.latency + size / self.speed
        if not tools:
            return Raw(answer, delay=delay)
        call = {"type": "tool_use", "id": "call", "name": tools[0]["name"], "input": answer}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "stop_reason": "tool_use"}
        message |= {"content": [call], "usage": {"input_tokens": 1, "output_tokens": 1}}
        return Raw(body=json.dumps(message).encode(), delay=delay)

    def _answer(self, asked: Asked, schema: str) -> dict[str, Any]:
        statements, wanted = self.job.statements, schema if len(schema) > 2 else asked.prompt
        if "<task>" in asked.prompt:
            return _cite_everything(asked.prompt)
        if "NLIStatementOutput" in wanted:
            return {
                "statements": [{"statement": s, "reason": "The context says so.", "verdict": 1} for s in statements]
            }
        if "StatementGeneratorOutput" in wanted:
            return {"statements": statements}
        if '"verdicts"' in wanted:
            return {"verdicts": [{"verdict": "yes"} for _ in statements]}
        if '"truths"' in wanted:
            return {"truths": [line for document in self.job.documents for line in document]}
        return {"claims": statements} if '"claims"' in wanted else {"reason": "Nothing contradicts the context."}


def measure(tool: str, job: Job, model: Model, peers: "subprocess.Popen[str]") -> Tally:
    model.job, model.tally = job, Tally()
    if tool == "qualitygate":
        with tempfile.TemporaryDirectory() as os.environ["QUALITYGATE_HOME"]:  # so that no answer is cached
            started = time.perf_counter()
            verdict = qualitygate.check(job.report, [job.sources], judge="claude", store=False, **job.options)
            model.tally.seconds = time.perf_counter() - started
        if verdict.judge.error:
            sys.exit(f"the gate's judge failed: {verdict.judge.error}")
        return model.tally
    assert peers.stdin and peers.stdout
    sources = ["\n".join(document) for document in job.documents]
    print(json.dumps({"tool": tool, "report": job.text, "sources": sources}), file=peers.stdin, flush=True)
    result = json.loads(peers.stdout.readline() or "{}")
    if result.get("score") != 1:
        sys.exit(f"{tool} did not take the server's answers: {result}")
    model.tally.seconds = result["seconds"]
    return model.tally


def show(title: str, tallies: dict[str, list[Tally]]) -> None:
    columns = ("requests", "sent", "answered", "cost", "seconds")
    means = {tool: {c: sum(getattr(t, c) for t in own) / len(own) for c in columns} for tool, own in tallies.items()}
    print(f"\n{title}\n{'':12}" + "".join(f"{column:>11}" for column in columns))
    for tool, mean in means.items():
        print(f"{tool:12}" + "".join(f"{mean[column]:>11,.1f}" for column in columns))
    for column in ("cost", "seconds"):
        share = means["qualitygate"][column] / min(means[peer][column] for peer in TOOLS[:2])
        print(f"{column}: {share:.2f} of the better peer's")


def morning(folder: Path) -> Job:
    case = json.loads((folder / "case.json").read_bytes())
    options = {key: case[key] for key in ("kind", "now", "timezone")} | {"rules": folder / "rules.toml"}
    return Job(next(folder.glob("clean*")), folder / "sources", options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", type=Path, help="the Python of the peers' environment")
    parser.add_argument("mornings", type=Path, nargs="*")
    parser.add_argument("--latency", type=float, default=0.5, help="seconds before any answer")
    parser.add_argument("--speed", type=float, default=300, help="characters answered per second")
    arguments = parser.parse_intermixed_args()
    article = Job(HERE / "peers_case" / "report.md", HERE / "peers_case" / "source.txt")
    groups = {"One article and its summary": [article]}
    if arguments.mornings:
        groups[f"Mean of {len(arguments.mornings)} mornings"] = [morning(folder) for folder in arguments.mornings]

    model = Model(latency=0, speed=float("inf"))
    with ModelServer(model) as server, tempfile.TemporaryDirectory() as scratch:
        os.environ |= server.variables
        command = [arguments.python.absolute(), HERE / "peers_runner.py"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=scratch) as peers:
            for tool in TOOLS:  # once unmeasured, so that no tool is timed on its imports
                measure(tool, article, model, peers)
            model.latency, model.speed = arguments.latency, arguments.speed
            for title, jobs in groups.items():
                show(title, {tool: [measure(tool, job, model, peers) for job in jobs] for tool in TOOLS})


if __name__ == "__main__":
    main()
