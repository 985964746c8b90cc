"""Replies that come a page at a time: how one points to the next, and whether a saved one is followed."""

import re
from collections.abc import Iterable
from typing import Any

from qualitygate.sources.file import File
from qualitygate.sources.tidying import load_typed_json, unfenced

# Microsoft Graph and Azure; Django REST framework and Spotify; JSON:API; Facebook; Polygon.
NEXT_ADDRESS = ["@odata.nextLink"], ["nextLink"], ["next"], ["links", "next"], ["paging", "next"], ["next_url"]
# Each with the parameter that takes it: Google; Zoom; Todoist; Slack.
NEXT_TOKEN = [
    (["nextPageToken"], "pageToken"),
    (["next_page_token"], "next_page_token"),
    (["next_cursor"], "cursor"),
    (["response_metadata", "next_cursor"], "cursor"),
]
_MAY_GO_ON = re.compile(r'"(?:@odata\.next|next|has_more)')
_PAGE_NUMBER = re.compile(r"[-_. (]*(?:(?:page|part|(?<![a-z])p)[-_ ]?)?(\d+)\)?", re.IGNORECASE)


def next_address(reply: Any) -> str:
    addresses = (text_at(reply, keys) for keys in NEXT_ADDRESS)
    return next((each for each in addresses if each.startswith(("http://", "https://", "/", "?"))), "")


def says_there_is_more(reply: Any) -> bool:
    has_token = any(text_at(reply, keys) for keys, _ in NEXT_TOKEN)
    return isinstance(reply, dict) and (has_token or bool(next_address(reply)) or reply.get("has_more") is True)


def text_at(data: Any, keys: list[str]) -> str:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, str) else ""


def has_next_page(file: File) -> bool:
    """Of a JSON file that holds a page of a list. Where it holds several, the last one decides."""
    if not _MAY_GO_ON.search(file.text):
        return False
    text = unfenced(file.text).strip()
    for last in (text, text.rpartition("\n")[2]):
        try:
            reply = load_typed_json(last)
        except (ValueError, RecursionError):
            continue
        reply = reply[-1] if reply and isinstance(reply, list) else reply
        return says_there_is_more(reply) and any(isinstance(value, list) for value in reply.values())
    return False


def last_pages(names: Iterable[str]) -> set[str]:
    """No page names the one before it, so files tell their order by name: `mail.json`, `mail-page-2.json`."""
    series: dict[tuple[str, str], list[tuple[list[int], str]]] = {}
    for name in names:
        folder, _, file = name.rpartition("/")
        numbers = list(map(int, _PAGE_NUMBER.findall(file)))
        series.setdefault((folder, _PAGE_NUMBER.sub("", file)), []).append((numbers, name))
    return {max(pages)[1] for pages in series.values()}
