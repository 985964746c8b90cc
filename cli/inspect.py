"""`qualitygate inspect`."""

import json as json_text
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from qualitygate.errors import GateError

if TYPE_CHECKING:
    from qualitygate.sources.model import Document, Source

_SHOWN = 5
_MOST_FIELD_NAMES = 100


def command(
    *sources: Path,
    json: Annotated[bool, Parameter(negative="")] = False,
    full: Annotated[bool, Parameter(negative="")] = False,
) -> int:
    """Show how the gate reads each source.

    Parameters
    ----------
    sources
        Files or folders.
    json
        Print one line of JSON for each file.
    full
        Show every passage and row, not only the first few.
    """
    from qualitygate.sources.reading import list_files, read_source

    if not sources:
        raise GateError("name at least one file or folder to inspect")
    encoding = sys.stdout.encoding or "utf-8"
    for name, path in [file for source in sources for file in list_files([source]).items()]:
        source = read_source(name, path)
        summary = _summary(path, source)
        if json:
            content = {"documents": list(map(_content, source.documents))} if full else {}
            print(json_text.dumps(summary | content, default=lambda stamp: stamp.isoformat()))
        else:
            for line in _lines(summary, source, None if full else _SHOWN):
                shown = "".join(character if character.isprintable() else " " for character in line)
                print(shown.encode(encoding, "replace").decode(encoding))
    return 0


def _summary(path: Path, source: "Source") -> dict[str, Any]:
    from qualitygate.sources.stamps import newest

    if source.error:
        return {"path": str(path), "error": source.error}
    documents = source.documents
    tables = [table for document in documents for table in document.tables]
    return {
        "path": str(path),
        "format": source.format,
        "records": sum(map(_records, documents)),
        "newest": newest(document.published or document.updated for document in documents),
        "newest_if_day_first": newest(document.published_day_first for document in documents),
        "kinds": sorted({document.kind for document in documents}),
        "passages": sum(len(document.passages) for document in documents),
        "tables": len(tables),
        "events": sum(len(document.events) for document in documents),
        "fields": list(dict.fromkeys(name for document in documents for name in document.fields))[:_MOST_FIELD_NAMES],
        "hidden": source.hidden,
        "has_next_page": source.has_next_page,
        "unread": [reason for document in documents for reason in document.unread],
    }


def _records(document: "Document") -> int:
    is_a_list = document.kind == "data" or document.is_timeless
    return (is_a_list and len(document.events) + sum(len(table.rows) for table in document.tables)) or 1


def _content(document: "Document") -> dict[str, Any]:
    from dataclasses import asdict

    return asdict(document)


def _lines(summary: dict[str, Any], source: "Source", most: int | None) -> list[str]:
    if source.error:
        return [f"{summary['path']}: not read: {source.error}"]
    count = f"{summary['records']} record{'s' * (summary['records'] != 1)}"
    age = f"newest {summary['newest'].isoformat()}" if summary["newest"] else "undated"
    if other := summary["newest_if_day_first"]:
        age += f" (or {other.isoformat()}, if its dates put the day first)"
    lines = [f"{summary['path']}: {source.format}, {count}, {age}"]
    for document in source.documents[:most]:
        about = [document.label, document.published.isoformat() if document.published else "", document.url]
        lines.append(f"  {document.kind}: {' | '.join(filter(None, about))}")
        people = {"from": document.sender, "to": document.recipients, "publisher": document.publisher}
        people["author"] = document.author if document.kind != "message" else ""
        fields = [f"{name}: {text}" for name, text in (people | document.fields).items() if text]
        lines += _indented(fields[: most and 4 * most], len(fields), "fields", 4, most)
        shown = [
            "; ".join([f"{event.place}: {event.sentence}", *(f"{name}: {text}" for name, text in event.fields.items())])
            for event in document.events[:most]
        ]
        lines += _indented(shown, len(document.events), "events", 4, most)
        shown = [f"{p.place}{' (quoted)' * p.quoted}: {p.text}" for p in document.passages[:most]]
        lines += _indented(shown, len(document.passages), "passages", 4, most)
        for table in document.tables[:most]:
            lines.append(f"    table: {' | '.join(table.columns)}{' (decimal commas)' * table.decimal_comma}")
            shown = [f"{place}: {' | '.join(row)}" for place, row in zip(table.places[:most], table.rows, strict=False)]
            lines += _indented(shown, len(table.rows), "rows", 6, most)
        lines += _indented([], len(document.tables[most:]) if most else 0, "tables", 4, most)
    lines += _indented([], len(source.documents[most:]) if most else 0, "documents", 2, most)
    lines += [f"  not in the trace: {what}" for what in source.hidden]
    lines += ["  it points to a next page"] * source.has_next_page
    return lines + [f"  not read: {reason}" for reason in summary["unread"]]


def _indented(shown: list[str], total: int, what: str, indent: int, most: int | None) -> list[str]:
    rest = [f"... and {total - len(shown):,} more {what}"] if total > len(shown) else []
    return [" " * indent + (line[:150] + "..." if most and len(line) > 153 else line) for line in shown + rest]
