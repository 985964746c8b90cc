"""Helpers for the tests that drive the page in a browser."""

from stored_runs import at

from qualitygate.dashboard.collect import collect
from qualitygate.settings.config import load_config
from qualitygate.store import Store
from qualitygate.verdict import ClaimResult, Evidence

PHONE, DESKTOP = {"width": 390, "height": 740}, {"width": 1280, "height": 800}
FILLER = "".join(f"Sailing {number} left the quay on time.\n\n" for number in range(60))
WIDE_TABLE = (
    "| Route | Sailings | Cars | Bicycles | Lorries | Coaches | Fuel used | Fares taken | Passengers | Remarks |\n"
    + "|---" * 10
    + "|\n"
    + "".join(
        f"| {route} | 14 | 1,250 | 130 | 85 | 16 | 12,800 l | £68,500.00 | {people} | "
        "The morning sailings were held at the quay for a while because of the swell at the harbour mouth. |\n"
        for route, people in [("North Isle", "390"), ("South Isle", "412"), ("Far Skerry", "77")]
    )
)


def open_file(page, home):
    collect(load_config(), Store())
    page.goto((home / "dashboard.html").as_uri())


def confirmed(report, words):
    evidence = [Evidence(source="log.txt", place="line 9", quote="Pier: open all day")]
    return ClaimResult(span=at(report, words), state="confirmed", decided_by="code", evidence=evidence)


def section_of(page, agent="brief"):
    return page.locator(f"article[data-agent='{agent}']")
