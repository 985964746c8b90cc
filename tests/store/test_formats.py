"""What a release has stored must open in every later one. Never rewrite these fixtures; add one for a new version."""

import json
import shutil
from pathlib import Path

import pytest
from support import run

from qualitygate.accepted import load_accepted
from qualitygate.checks.api import case_of
from qualitygate.store import Store
from qualitygate.verdict import FORMAT_VERSION

FIXTURES = Path(__file__).parent.parent / "fixtures"


def holds(opened, stored):
    """Whether all that was stored is there; a later release may add keys."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_results_folder_opens_whole(home, version):
    shutil.copytree(FIXTURES / f"format-{version}", home)
    stored = Store().latest("brief")
    for name, opened in [("run", stored.record()), ("verdict", stored.verdict()), ("settings", stored.settings())]:
        assert holds(opened.model_dump(mode="json"), json.loads((stored.folder / f"{name}.json").read_bytes()))
    assert stored.report_is_intact()
    assert len(case_of(stored).sources) == 3
    assert {acceptance.kind for acceptance in load_accepted(Store(), "brief")} == {"dismissed", "baseline"}
    assert "The close is a day old" in run("missed", "--list").stdout
    assert run("collect", "--now", "2026-03-11T07:00:00-04:00").stderr == ""
    assert "Fernhill Glass" in (home / "dashboard.html").read_text(encoding="utf-8")
