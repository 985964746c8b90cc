"""Puts the units that a forecast lists apart into the names of its values."""

import re
from datetime import timedelta, timezone, tzinfo

from qualitygate.sources.fields import Tree
from qualitygate.sources.stamps import parse_stamp, zone

_TIME_FORMATS = ("iso8601", "unixtime")
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?")


def with_units(tree: Tree, units: dict[str, str] | None = None, clock: tzinfo | None = None) -> Tree:
    """`{"daily_units": {"rain": "mm"}, "daily": {"rain": [2]}}` becomes `{"daily": {"rain (mm)": [2]}}`.

    The times among such values are given the zone that is stated beside them.
    """
    units = units or {}
    if isinstance(tree, list):
        return [with_units(item, units, clock) for item in tree]
    if isinstance(tree, str):
        stamp = parse_stamp(tree) if units and clock and _LOCAL_TIME.fullmatch(tree) else None
        return stamp.replace(tzinfo=clock).isoformat() if stamp else tree  # type: ignore[call-arg]
    meta = tree.get("meta")
    units = units | _units(tree.get("units") or (meta.get("units") if isinstance(meta, dict) else None))
    clock = _clock(tree) or clock
    named: dict[str, Tree] = {}
    for name, value in tree.items():
        if name.endswith("_units") and name.removesuffix("_units") in tree and _units(value):
            continue
        label = f"{name} ({units[name]})" if units.get(name) and units[name] not in _TIME_FORMATS else name
        own = units | _units(tree.get(f"{name}_units"))
        named[label] = value if name == "units" else with_units(value, own, clock)
    return named


def _units(value: "Tree | None") -> dict[str, str]:
    """`"units": {"ABC": 10}` counts shares."""
    if not isinstance(value, dict) or not all(isinstance(u, str) and not u[:1].isdigit() for u in value.values()):
        return {}
    return {name: str(unit) for name, unit in value.items()}


def _clock(fields: dict[str, Tree]) -> tzinfo | None:
    offset, name = fields.get("utc_offset_seconds"), fields.get("timezone")
    if isinstance(offset, str) and re.fullmatch(r"-?[0-5]?\d{1,4}", offset):
        return timezone(timedelta(seconds=int(offset)))
    return zone(name) if isinstance(name, str) else None
