"""Times the local judge beside the same model run on every sentence through transformers.

    python -m venv peer && peer/bin/pip install torch transformers
    uv run python benchmarks/local_judge.py --peer-python peer/bin/python

Both sides get one thread and are timed in CPU seconds, once their model is loaded. The peer runs in 32 bits and reads
each sentence (a table row counts as one) against about 170 words of sources, which are chosen for it off the clock.
The gate's time includes its checks in code. The peer then reads some of the gate's own pairs, to compare the answers.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import Any

MORNINGS = Path(__file__).parent / "mornings"
Pair = tuple[str, str]


def peer() -> None:
    """Runs in the peer's environment: groups of pairs in, each group's time and log odds out."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    job = json.load(sys.stdin)
    tokenizer = AutoTokenizer.from_pretrained(job["model"], revision=job["revision"])
    model = AutoModelForSequenceClassification.from_pretrained(
        job["model"], revision=job["revision"], dtype=torch.float32
    )
    results = [{"seconds": time.process_time()}]
    for pairs in job["groups"]:
        started = time.process_time()
        with torch.inference_mode():
            logits = [model(**tokenizer(*pair, truncation=True, return_tensors="pt")).logits[0] for pair in pairs]
        support = [float(row[0] - row[1:].logsumexp(0)) for row in logits]
        results.append({"seconds": time.process_time() - started, "support": support})
    json.dump(results, sys.stdout)


def load_morning(folder: Path) -> Any:
    from qualitygate.checks.api import load_case
    from qualitygate.settings.checks import CheckSettings
    from qualitygate.sources.reading import list_files

    case = json.loads((folder / "case.json").read_bytes())
    report = next(name for name, errors in case["reports"].items() if not errors)
    settings = CheckSettings(agent="benchmark", kind=case["kind"], timezone=case["timezone"], judge="local")
    sources, now = list_files([folder / "sources"]), datetime.fromisoformat(case["now"])
    return load_case(folder / report, sources, folder / "rules.toml", settings, now)


def every_sentence(case: Any) -> list[Pair]:
    from qualitygate.checks.judge.premises import premises_for

    found = ((claim, premises_for(case, claim)) for claim in case.report.claims if any(map(str.isalpha, claim.stems)))
    return [(premises[-1].text, claim.said) for claim, premises in found if premises]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer-python", required=True, help="a Python that has torch and transformers")
    parser.add_argument("--data", type=Path, default=MORNINGS)
    parser.add_argument("--mornings", type=int, default=6, help="how many, spread evenly over the clean ones")
    args = parser.parse_args()
    clean = [path.parent for path in sorted(args.data.glob("*/clean-a.*")) if path.is_file()]
    if not clean:
        sys.exit(f"skipped: there are no mornings in {args.data}")
    folders = clean[:: max(1, len(clean) // args.mornings)][: args.mornings]
    os.environ["OMP_NUM_THREADS"] = "1"

    from qualitygate.checks.gate import Gate
    from qualitygate.judges.local import MODEL, REVISION
    from qualitygate.judges.local.model import load_model

    model = load_model()
    loading, read, seen, ours = time.process_time(), model.read, {}, []
    model.read = lambda *pair: seen.setdefault(pair, read(*pair))
    for folder in folders:
        started = time.process_time()
        if error := Gate(load_morning(folder)).verdict().judge.error:
            sys.exit(error)
        ours.append(time.process_time() - started)

    compared = [pair for pair, reading in seen.items() if reading][:30]
    groups = [every_sentence(load_morning(folder)) for folder in folders]
    job = json.dumps({"model": MODEL, "revision": REVISION, "groups": [*groups, compared]})
    done = subprocess.run(
        [args.peer_python, __file__, "--peer"], input=job.encode(), stdout=subprocess.PIPE, check=True
    )
    start, *theirs, answers = json.loads(done.stdout)

    print(f"{'morning':16}{'sentences':>10}{'gate s':>9}{'peer s':>9}")
    for folder, pairs, seconds, other in zip(folders, groups, ours, theirs, strict=True):
        print(f"{folder.name:16}{len(pairs):>10}{seconds:>9.1f}{other['seconds']:>9.1f}")
    total = sum(other["seconds"] for other in theirs)
    print(f"per morning: {sum(ours) / len(ours):.1f} s against {total / len(ours):.1f} s, or {sum(ours) / total:.0%}")
    print(f"imports and loading: {loading:.1f} s against {start['seconds']:.1f} s")
    both = [(seen[pair].support, other) for pair, other in zip(compared, answers["support"], strict=True)]
    same, gap = sum((a > 0) == (b > 0) for a, b in both), max(abs(a - b) for a, b in both)
    print(f"the same answer on {same} of {len(both)} pairs; the log odds differ by at most {gap:.2f}")


if __name__ == "__main__":
    peer() if sys.argv[1:] == ["--peer"] else main()
