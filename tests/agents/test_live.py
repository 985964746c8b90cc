"""Paged replies, paced quotes and echoed secrets."""

import html
import json
from urllib.parse import parse_qs, quote, quote_plus, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mornings import Web, configure

from qualitygate import retrying
from qualitygate.agents.gather import fetch
from qualitygate.agents.live import quotes
from qualitygate.agents.secrets import Secrets
from qualitygate.settings.agents import SourceConfig
from qualitygate.settings.config import load_config
from qualitygate.store import Store


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.001)


@pytest.fixture
def fetched(home):
    configure(home, "")
    return lambda **source: fetch(SourceConfig(**source), load_config(), Store(), "a", Secrets())


def asked(request, parameter, default="1"):
    return parse_qs(urlsplit(request.path).query).get(parameter, [default])[0]


def graph(request):
    page = int(asked(request, "skip"))
    onward = {"@odata.nextLink": f"{request.server.url}/items.json?skip={page + 1}"} if page < 3 else {}
    return json.dumps({"value": [{"n": page}]} | onward)


def google(request):
    page = int(asked(request, "pageToken", "a+1")[2:])
    assert asked(request, "q") == "mine"
    return json.dumps({"value": [{"n": page}]} | ({"nextPageToken": f"a+{page + 1}"} if page < 3 else {}))


def github(request):
    page = int(asked(request, "page"))
    return 200, {"Link": f'<?page={page + 1}>; rel="next"'} if page < 3 else {}, json.dumps({"value": [{"n": page}]})


@pytest.mark.parametrize("service", [graph, google, github])
def test_pages_are_followed_with_the_key_and_become_one_document(fetched, service):
    with Web({"/items.json": service}) as server:
        result = fetched(url=f"{server.url}/items.json?q=mine", headers={"X-Key": "k"})
    assert json.loads(result.files["items.json"]) == {"value": [{"n": 1}, {"n": 2}, {"n": 3}]}
    assert not result.errors and [request.headers["X-Key"] for request in server.requests] == ["k"] * 3


def test_pages_that_are_not_json_are_kept_apart(fetched):
    with Web({"/a.csv": [(200, {"Link": '</a.csv?p=2>; rel="next"'}, "n\n1\n"), "n\n2\n"]}) as server:
        assert fetched(url=f"{server.url}/a.csv").files == {"a.csv": b"n\n1\n", "a-page-2.csv": b"n\n2\n"}


def endless(request):
    page = int(asked(request, "p"))
    return json.dumps({"value": [page], "next": f"/items.json?p={page + 1}"})


@pytest.mark.parametrize(
    ("page", "kept", "reason"),
    [
        (endless, 25, "more than 25 pages"),
        ([endless, (404, {}, "")], 1, "HTTP 404"),
        ('{"value": [1], "next": "/items.json"}', 1, "the same page"),
        ('{"value": [1], "has_more": true}', 1, "gives no address"),
    ],
)
def test_what_is_left_is_named_and_what_came_is_kept(fetched, page, kept, reason):
    with Web({"/items.json": page}) as server:
        result = fetched(url=f"{server.url}/items.json")
    assert len(json.loads(result.files["items.json"])["value"]) == kept
    assert reason in result.errors[f"items.json (after page {kept})"]


def test_a_user_who_sets_the_number_of_pages_misses_nothing(fetched):
    with Web({"/items.json": endless}) as server:
        result = fetched(url=f"{server.url}/items.json", pages=2)
    assert (json.loads(result.files["items.json"])["value"], result.errors) == ([1, 2], {})


def test_a_next_page_on_another_server_is_not_asked_for(fetched):
    with Web({}) as other, Web({"/items.json": json.dumps({"value": [], "next": f"{other.url}/2"})}) as server:
        [reason] = fetched(url=f"{server.url}/items.json").errors.values()
    assert "another server" in reason and not other.requests


@pytest.mark.parametrize(("spent", "per_minute", "batches"), [(0, 8, [8, 8, 3]), (5, 8, [8, 8, 8, 3]), (0, 55, [19])])
def test_quotes_are_paced_to_the_plans_credits(fetched, monkeypatch, spent, per_minute, batches):
    used, sizes = [spent], []

    def service(request):
        symbols = asked(request, "symbol").split(",")
        sizes.append(len(symbols))
        used[-1] += len(symbols)
        if used[-1] > per_minute:
            return json.dumps({"status": "error", "code": 429, "message": "out of credits for this minute"})
        return json.dumps({symbol: {"symbol": symbol, "close": "1.5"} for symbol in symbols})

    def next_minute(seconds):
        assert seconds >= 60
        used.append(0)

    monkeypatch.setattr(quotes, "sleep", next_minute)
    monkeypatch.setattr("tenacity.nap.time.sleep", next_minute)
    plan = {"per_minute": per_minute} if per_minute != 8 else {}
    with Web({"/quote": service}) as server:
        result = fetched(quotes=[f"S{n}" for n in range(19)], url=f"{server.url}/quote", key="k", **plan)
    assert (sizes, result.errors, result.files["quotes.csv"].count(b"1.5")) == (batches, {}, 19)


ESCAPES = [
    str,
    html.escape,
    quote_plus,
    lambda text: quote(quote(text, safe=""), safe=""),
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: json.dumps(html.escape(text))[1:-1].replace("&", "\\u0026"),
    lambda text: html.escape(html.escape(text)),
    lambda text: "".join(letter if letter.isalnum() else f"&#x{ord(letter):X};" for letter in text),
]


@given(st.text("ab9/&+= <\"'\\%é€😀", min_size=2, max_size=12), st.sampled_from(ESCAPES))
def test_a_secret_is_hidden_however_it_is_escaped(middle, escape):
    secrets = Secrets()
    secrets.remember(secret := f"key{middle}end")
    assert secrets.hide(f"<a href='?k={escape(secret)}'>".encode()) == b"<a href='?k=[secret]'>"
