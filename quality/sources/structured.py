"""JSON, JSON Lines, YAML, TOML and XML, loaded so that each scalar stays as it is written."""

import json
import re
import tomllib
from datetime import date, time
from typing import Any

from qualitygate.errors import GateError
from qualitygate.limits import MAX_NESTING, MAX_TABLE_ROWS, MAX_TREE_VALUES
from qualitygate.sources.fields import Tree
from qualitygate.sources.file import File
from qualitygate.sources.grid import check_size
from qualitygate.sources.model import Document
from qualitygate.sources.tidying import in_full, strict_json, unfenced
from qualitygate.sources.tree import tree_documents

_SPACE = re.compile(r"[\s,]*")
_NEXT_OBJECT = re.compile(r"\}[\s,]*+\{")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"it is nested over the limit of {MAX_NESTING} levels"
_TOO_MANY = f"it is over the limit of {MAX_TREE_VALUES:,} values"


def read_json_data(file: File) -> list[Document]:
    """One JSON value, or several in a row, as in JSON Lines."""
    text = unfenced(file.text)
    if sum(map(text.count, "[{")) * 2 + text.count(",") > MAX_TREE_VALUES:
        raise GateError(_TOO_MANY)
    if text.count("}") > MAX_TABLE_ROWS:
        check_size(sum(1 for _ in _NEXT_OBJECT.finditer(text)), 0)
    try:
        values = _json_values(text)
    except json.JSONDecodeError as error:
        try:
            values = _json_values(strict_json(text))
        except json.JSONDecodeError:
            raise GateError(f"it is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    trees = [_as_tree(value) for _, value in values]
    if len(trees) == 1:
        return tree_documents(file, trees[0])
    return tree_documents(file, trees, [f"line {line}" for line, _ in values])


def read_yaml_data(file: File) -> list[Document]:
    return tree_documents(file, load_yaml(unfenced(file.text).replace("\xa0", " ")))


def read_toml_data(file: File) -> list[Document]:
    return tree_documents(file, load_toml(unfenced(file.text).replace("\xa0", " ")))


def read_xml_data(file: File) -> list[Document]:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, encoding="utf-8"
    )
    if file.text.count("<") > MAX_TREE_VALUES:
        raise GateError(_TOO_MANY)
    try:
        root = etree.fromstring(file.text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise GateError(f"it is not valid XML: {error.msg}") from None
    return tree_documents(file, _as_tree(_xml_value(root)))


def load_toml(text: str) -> Tree:
    try:
        return _as_tree(tomllib.loads(text, parse_float=_digits))
    except tomllib.TOMLDecodeError as error:
        raise GateError(f"it is not valid TOML: {error}") from None


def load_yaml(text: str) -> Tree:
    """Built from the parser's events, which keeps `NO` and `0700` as text and lets aliases be counted as they come."""
    import yaml

    open_nodes: list[tuple[yaml.CollectionStartEvent | None, int, list[Tree]]] = [(None, 0, [])]
    anchors: dict[str | None, tuple[Tree, int]] = {}
    size = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            node: Tree
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event, size, []))
                if len(open_nodes) > MAX_NESTING:
                    raise GateError(_TOO_DEEP)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                start, before, items = open_nodes.pop()
                node = _yaml_mapping(items) if isinstance(start, yaml.MappingStartEvent) else items
                size += 1
                anchors[start.anchor if start else None] = (node, size - before)
            elif isinstance(event, yaml.ScalarEvent):
                node = "" if not event.style and event.value in ("~", "null", "Null", "NULL") else event.value
                anchors[event.anchor] = (node, 1 + len(node) // 20)
                size += anchors[event.anchor][1]
            elif isinstance(event, yaml.AliasEvent):
                node, weight = anchors.get(event.anchor, ("", 1))
                size += weight
            else:
                continue
            if size > min(MAX_TREE_VALUES, 1000 + 20 * len(text)):
                raise GateError(_TOO_MANY if size > MAX_TREE_VALUES else "its aliases repeat more than any data would")
            open_nodes[-1][2].append(node)
    except yaml.YAMLError as error:
        raise GateError(
            f"it is not valid YAML: {' '.join(str(error).split())}".replace(' in "<unicode string>",', " at")
        ) from None
    documents = [document for document in open_nodes[0][2] if document]
    return _as_tree(documents[0] if len(documents) == 1 else documents)


def _yaml_mapping(items: list[Tree]) -> dict[str, Tree]:
    mapping: dict[str, Tree] = {}
    for name, value in zip(items[::2], items[1::2], strict=True):
        if name == "<<":
            for merged in value if isinstance(value, list) else [value]:
                mapping = merged | mapping if isinstance(merged, dict) else mapping
        else:
            mapping[str(name)] = value
    return mapping


def _json_values(text: str) -> list[tuple[int, Any]]:
    decoder = json.JSONDecoder(parse_float=_digits, parse_int=str, parse_constant=lambda _: "", strict=False)
    values, end, start, line = [], 0, 0, 1
    while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        value, end = decoder.raw_decode(text, start)
        values.append((line, value))
        check_size(len(values), 0)
    return values


def _digits(number: str) -> str:
    return in_full(number.replace("_", ""))


def _xml_value(element: Any) -> Any:
    fields: dict[str, list[Any]] = {}
    for name, value in [*element.attrib.items(), *((c.tag, _xml_value(c)) for c in element if isinstance(c.tag, str))]:
        fields.setdefault(name.rpartition("}")[2], []).append(value)
    has_text = any(text and text.strip() for text in [element.text, *(child.tail for child in element)])
    if has_text and (len(element) or not fields):
        return "".join(element.itertext()).strip()
    own = {"value": element.text.strip()} if has_text else {}
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()} | own


def _as_tree(value: Any, depth: int = 0) -> Tree:
    if isinstance(value, str):
        return _whole(value).strip()
    if depth > MAX_NESTING:
        raise GateError(_TOO_DEEP)
    if isinstance(value, list | dict):
        check_size(len(value), 0)
    if isinstance(value, list):
        return [_as_tree(item, depth + 1) for item in value]
    if isinstance(value, dict):
        if "raw" in value and "fmt" in value:  # one number, given for machines and for people
            return _as_tree(value["raw"], depth + 1)
        return {_whole(name): _as_tree(item, depth + 1) for name, item in value.items()} or ""
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value).lower()


def _whole(text: str) -> str:
    """Services that cut text short can leave half an emoji, which no file could store."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
