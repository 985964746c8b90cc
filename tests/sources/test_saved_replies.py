"""A service's reply that was saved as a file may be an error, or only the first page."""

import json

import pytest
from agent_traces import claude_stream
from mornings import configure, run_agent
from support import check

FACT = "The harbour crane lifted 412 containers."
LAST = json.dumps({"value": [{"note": "Fog."}], "nextPageToken": None})


def page(**onward):
    return json.dumps({"value": [{"berth": "North"}]} | (onward or {"nextPageToken": "b"}))


def unread(folder, files):
    verdict = check(folder, FACT, files | {"log.txt": FACT}, only=["factcheck"])
    errors = {source.name: source.error for source in verdict.sources if source.error}
    assert verdict.badge == ("yellow" if errors else "green")
    return errors


@pytest.mark.parametrize(
    ("files", "cut"),
    [
        ({"a.json": page()}, "a.json"),
        ({"a.json": page(**{"@odata.nextLink": "https://port.example/2"})}, "a.json"),
        ({"a.json": page(has_more=True), "other.json": LAST, "old/a-2.json": LAST}, "a.json"),
        ({"a9.json": page(), "a10.json": page()}, "a10.json"),
        ({"a.jsonl": f"{page()}\n{page()}\n"}, "a.jsonl"),
        ({"a.json": f"// saved by hand\n{page()}"}, "a.json"),
    ],
)
def test_a_page_that_was_not_saved_is_named(tmp_path, files, cut):
    assert list(unread(tmp_path, files)) == [f"{cut} (its next page)"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": page(), "a (2).json": page(), "a_page_3.json": LAST},
        {"a.jsonl": f"{page()}\n{LAST}\n"},
        {"a.json": f"[{page()}, {LAST}]"},
        {"a.json": page(next="Tuesday")},
        {"run.jsonl": claude_stream([("berths", {}, page())], FACT)},
    ],
)
def test_a_whole_list_and_an_agent_that_stops_paging_leave_nothing(tmp_path, files):
    assert unread(tmp_path, files) == {}


@pytest.mark.parametrize(("setting", "badge"), [("", "yellow"), (", pages = 1", "green")])
def test_the_user_may_want_the_first_page_only(home, setting, badge):
    agent = f"[agents.a]\ncommand = ['echo', '{FACT}']\nchecks = ['factcheck']\n"
    configure(
        home, f"{agent}sources = ['log.txt', {{ path = 'a.json'{setting} }}]", {"a.json": page(), "log.txt": FACT}
    )
    assert run_agent("a").verdict().badge == badge


@pytest.mark.parametrize(
    "reply",
    ['{"error": "rate limit",}', '// saved\r{"error": "rate limit"}', '{"error": "rate limit", /* 429 */\n}'],
)
def test_an_error_reply_with_comments_or_a_last_comma_is_no_data(tmp_path, reply):
    assert unread(tmp_path, {"a.json": reply}) == {"a.json": "it is an error reply, not data: rate limit"}
