"""OFX statements from banks and brokers: XML, but for a header and values whose tags need not be closed."""

import re
from datetime import datetime, timedelta, timezone

from qualitygate.sources.file import File
from qualitygate.sources.model import Document
from qualitygate.sources.structured import read_xml_data

_TAG = re.compile(r"<(/?)([\w.]+)>\s*+(?:([^<]+)(?:</\2>)?)?")
_TIME = re.compile(r"(\d{14})(?:\.\d+)?(?:\[([-+]?[\d.]+)[:\w]*\])?")
_SECURITY = re.compile(r"<secinfo><secid><uniqueid>([^<]*)<.{0,100}?</secid>((?:<(?:name|ticker)>[^<]*</\w+>)+)")
_POSITION = re.compile(r"(?<=<invpos>)<secid><uniqueid>([^<]*)<.{0,100}?</secid>")
_NAMES = {
    "secname": "name",
    "unitprice": "price",
    "mktval": "market_value",
    "availcash": "cash",
    "curdef": "currency",
    "dtasof": "as_of",
    "dtpriceasof": "price_date",
    "dtposted": "date",
    "dtserver": "server_time",
}


def read_ofx(file: File) -> list[Document]:
    text = re.sub(r"&(?!#?\w+;)", "&amp;", file.text[max(file.text.find("<OFX>"), 0) :])
    xml = _TAG.sub(_closed, text)
    securities = dict(_SECURITY.findall(xml))  # a position names its security only by a number
    xml = _POSITION.sub(lambda match: securities.get(match[1], match[0]), xml)
    return read_xml_data(File(file.source, re.sub("</?invpos>", "", xml).encode(), file.name))


def _closed(tag: re.Match[str]) -> str:
    name, value = _NAMES.get(tag[2].lower(), tag[2].lower()), (tag[3] or "").strip()
    if tag[2].startswith("DT") and (time := _TIME.fullmatch(value)):
        offset = timezone(timedelta(hours=float(time[2] or 0)))
        value = datetime.strptime(time[1], "%Y%m%d%H%M%S").replace(tzinfo=offset).isoformat()
    return f"<{name}>{value}</{name}>" if value and not tag[1] else f"<{tag[1]}{name}>"
