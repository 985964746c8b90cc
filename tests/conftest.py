import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own results folder and no key."""
    folder = tmp_path / "quality-home"
    monkeypatch.setenv("QUALITYGATE_HOME", str(folder))
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_", "QUALITYGATE_JUDGE"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path / "no-profiles"))
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs all that the tests need, so there a skip is a fault."""
    report = yield
    if report.skipped and os.environ.get("QUALITYGATE_TESTS_MUST_RUN") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"skipped where nothing may skip: {report.longrepr}"
    return report
