"""Citations as libraries export them: RIS and MEDLINE."""

import re

from qualitygate.sources.fields import Tree
from qualitygate.sources.file import File
from qualitygate.sources.model import Document
from qualitygate.sources.passages import check_length
from qualitygate.sources.records import record_document

_TAG = re.compile(r"^([A-Z][A-Z0-9 ]{3})[-–—] ?(.*(?:\n {2,}\S.*)*)", re.MULTILINE)
_NAMES = {
    tag: name
    for name, tags in {
        "title": "TI T1",
        "abstract": "AB N2",
        "author": "AU A1",
        "journal": "JO JF JT T2",
        "date": "DA DP Y1",
        "year": "PY",
        "url": "UR",
        "doi": "DO",
    }.items()
    for tag in tags.split()
}


def read_bibliography(file: File) -> list[Document]:
    check_length(len(file.text))
    records: list[dict[str, list[Tree]]] = []
    for tag, text in _TAG.findall(file.text.replace("\xa0", " ")):
        if tag.strip() in ("TY", "PMID") or not records:
            records.append({})
        if tag.strip() != "ER":
            name = _NAMES.get(tag.strip(), f"tag {tag.strip()}")
            records[-1].setdefault(name, []).append(" ".join(text.split()).rstrip("/"))
    return [record_document(file, dict(fields), f"entry {n}") for n, fields in enumerate(records, 1)]
