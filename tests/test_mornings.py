"""The project's own mornings, without a judge: the two faults that lose a user must not come back."""

import runpy
from pathlib import Path

import pytest

accuracy = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks/accuracy.py"))
SAMPLES = list(accuracy["samples"]([]))


def test_there_are_mornings():
    assert len(SAMPLES) >= 60


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: f"{sample.path.parent.name}/{sample.path.name}")
def test_no_true_report_is_red_and_no_wrong_one_is_green(sample):
    outcome = accuracy["by_the_gate"](sample, "none")
    assert not outcome["green" if sample.error else "red"]
