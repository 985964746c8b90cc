"""Scores the gate on the mornings in benchmarks/mornings, under any judge.

    uv run python benchmarks/accuracy.py --judge none|local|claude|openai:MODEL [--plain] [--show] [NAME...]

With --plain, the judge's model gets one plain prompt in place of the gate: the baseline that the gate has to match.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import qualitygate
from qualitygate.judges.providers import provider_for
from qualitygate.settings.judge import JudgeSettings
from qualitygate.verdict import Span, overlap

MORNINGS = Path(__file__).parent / "mornings"
PLAIN_PROMPT = (
    "Check this morning report against its sources and the reader's rules. List every error: wrong or invented facts, "
    "wrong arithmetic, stale data, broken rules. Quote the words at fault exactly; leave the quote empty for an "
    "omission. Fair rounding, paraphrase and advice are no errors."
)
_ERROR = {"quote": {"type": "string"}, "why": {"type": "string"}}
_ERRORS = {"type": "object", "properties": _ERROR, "required": list(_ERROR), "additionalProperties": False}
PLAIN_SCHEMA = {
    "type": "object",
    "properties": {"errors": {"type": "array", "items": _ERRORS}},
    "required": ["errors"],
    "additionalProperties": False,
}
ANYWHERE = ("MISSING_ALERT", "PRIORITY", "CONTRADICTION")
"""Faults that have no one place in a report."""


@dataclass(frozen=True)
class Sample:
    """One report, with the error that was planted in it, if any."""

    path: Path
    case: dict[str, Any]
    error: dict[str, str] | None

    @property
    def text(self) -> str:
        return self.path.read_bytes().decode()

    def is_hit_by(self, span: Span | None, kind: str | None) -> bool:
        if not self.error:
            return False
        start, quote = self.text.find(self.error["quote"]), self.error["quote"]
        is_there = bool(span and quote and overlap(span, (start, start + len(quote))))
        return is_there or (kind == self.error["type"] and kind in ANYWHERE)


def samples(names: list[str]) -> Iterator[Sample]:
    for file in sorted(MORNINGS.glob("*/case.json")):
        case = json.loads(file.read_bytes())
        if not names or any(name in file.parent.name for name in names):
            for report, errors in case["reports"].items():
                yield Sample(file.parent / report, case, next(iter(errors), None))


def by_the_gate(sample: Sample, judge: str) -> dict[str, float]:
    folder, options = sample.path.parent, {key: sample.case[key] for key in ("kind", "now", "timezone")}
    verdict = qualitygate.check(
        sample.path,
        [folder / "sources"],
        rules=folder / "rules.toml",
        agent="morning",
        judge=judge,
        store=False,
        **options,
    )
    if verdict.judge.error:
        raise SystemExit(f"{sample.path}: {verdict.judge.error}")
    serious = [found for found in verdict.findings if found.severity != "MINOR"]
    is_caught = any(sample.is_hit_by(found.span, getattr(found, "type", None)) for found in serious)
    return {
        "caught": is_caught,
        "pointed at": is_caught or any(sample.is_hit_by(doubt.span, doubt.type) for doubt in verdict.doubts),
        "with a finding": bool(verdict.findings),
        "red": verdict.badge == "red",
        "green": verdict.badge == "green",
        "doubts": len(verdict.doubts),
        "confirmed": verdict.coverage.confirmed,
        "claims": verdict.coverage.factual,
        "tokens": verdict.judge.input_tokens + verdict.judge.output_tokens,
    }


def by_a_plain_prompt(sample: Sample, judge: str) -> dict[str, float]:
    if not (provider := provider_for(JudgeSettings.model_validate(judge))):
        raise SystemExit("--plain needs a judge that follows instructions")
    folder = sample.path.parent
    files = [*sorted(path for path in (folder / "sources").rglob("*") if path.is_file()), folder / "rules.toml"]
    parts = [f"=== {path.relative_to(folder)}\n{path.read_bytes().decode(errors='replace')}" for path in files]
    parts.append(f"Now: {sample.case['now']}, {sample.case['timezone']}\n=== The report\n{sample.text}")
    errors = provider.complete(PLAIN_PROMPT, "\n".join(parts), PLAIN_SCHEMA).data["errors"]
    places = [(sample.text.find(error["quote"]), len(error["quote"])) for error in errors]
    kind = sample.error and sample.error["type"]
    return {
        "caught": any(sample.is_hit_by((at, at + size) if at >= 0 and size else None, kind) for at, size in places),
        "with a finding": bool(errors),
        "tokens": provider.usage.input_tokens + provider.usage.output_tokens,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="only the mornings whose name has one of these")
    parser.add_argument("--judge", default="none")
    parser.add_argument("--plain", action="store_true", help="score one plain prompt in place of the gate")
    parser.add_argument("--show", action="store_true", help="name each miss and false alarm")
    arguments = parser.parse_args()
    totals: dict[str, Counter[str]] = {"true": Counter(), "wrong": Counter()}
    for sample in samples(arguments.names):
        outcome = (by_a_plain_prompt if arguments.plain else by_the_gate)(sample, arguments.judge)
        totals["wrong" if sample.error else "true"].update(outcome | {"reports": 1})
        if arguments.show and (not outcome["caught"] if sample.error else outcome["with a finding"]):
            print("missed" if sample.error else "false alarm", sample.path.relative_to(MORNINGS), sample.error or "")
    for kind, counts in totals.items():
        shown = {
            name: count for name, count in counts.items() if kind == "wrong" or name not in ("caught", "pointed at")
        }
        print(
            f"{shown.pop('reports', 0)} {kind} reports:", ", ".join(f"{name} {int(n):,}" for name, n in shown.items())
        )


if __name__ == "__main__":
    main()
