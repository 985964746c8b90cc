"""Invented mornings for the tests of portfolios: their sources, and the true numbers that follow from them."""

from datetime import datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from support import NOW, write

from qualitygate.checks.case import Case
from qualitygate.rules import load_rules
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.reading import list_files, read_sources
from qualitygate.text.reading import parse_report

DAYS = ["2026-02-27", *(f"2026-03-{day:02}" for day in (2, 3, 4, 5, 6, 9, 10))]
CLOSES = {
    "AVRN": "50.00 50.40 50.90 51.30 51.10 52.00 52.50 55.86",
    "BLDK": "31.00 30.70 30.90 30.20 30.40 30.00 29.60 28.83",
    "CORV": "120.00 121.50 122.10 121.00 123.40 124.00 126.00 127.39",
    "DUNL": "18.00 18.10 18.30 18.20 18.60 18.50 18.90 18.77",
    "ESKM": "75.00 74.20 74.90 75.60 75.10 76.00 74.00 74.31",
    "^GSPC": "5900.10 5911.00 5925.40 5902.30 5930.80 5950.00 5962.20 5979.49",
}
BOOK = {
    "holdings.csv": "Ticker,Company,Sector,Shares,Avg cost\n"
    "AVRN,Avrenna Systems Inc,Technology,210,41.20\nBLDK,Baldwick Oil Corp,Energy,340,33.50\n"
    "CORV,Corvath Labs,Technology,130,98.75\nDUNL,Dunlow Grocers,Consumer,415,17.10\n"
    "ESKM,Eskmere Gas,Energy,85,80.00\nCASH,Cash,,2741.36,\n",
    "closes.csv": "date,symbol,close\n"
    + "".join(f"{d},{s},{c}\n" for s, closes in CLOSES.items() for d, c in zip(DAYS, closes.split(), strict=True)),
    "targets.toml": "[sector]\nTechnology = 45\nEnergy = 35\nConsumer = 15\n",
}
RULES = """
[[rule]]
say = "Alert on a daily move over 5%"
each = "holding"
when = "abs(change_pct) > 5"
then = "alert"

[[rule]]
say = "Alert if Baldwick closes under my stop of $28"
each = "holding"
when = "symbol == 'BLDK' and price < 28"
then = "alert"

[[rule]]
say = "Alert when a position passes 35% of the account"
each = "holding"
when = "weight_pct > 35"
then = "alert"
"""


@cache
def _read(files, rules):
    with TemporaryDirectory() as folder:
        write(folder, {f"sources/{name}": text for name, text in files} | {"rules.toml": rules})
        return read_sources(list_files([Path(folder, "sources")])), load_rules(Path(folder, "rules.toml"))


def case_of(report, files=BOOK, *, rules="", now=NOW, timezone="America/New_York", kind="financial", **settings):
    sources, rules = _read(tuple(files.items()), rules)
    settings = CheckSettings(agent="test", kind=kind, timezone=timezone, judge="none", **settings)
    moment = datetime.fromisoformat(now).astimezone(settings.zone)
    return Case(parse_report(report, "report.md"), sources, rules, settings, moment)
