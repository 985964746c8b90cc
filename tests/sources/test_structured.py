import pytest
from source_files import iso, one, read, table, texts

from qualitygate.errors import GateError

CLOSE = 1773172800  # 2026-03-10, 20:00 UTC
BAR = {"1. open": "1.4", "4. close": "1.5"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("h.json", '{"cash": 10.50, "rows": [{"s": "NO", "p": 1.10}, {"s": "BBY", "p": 2e-2}]}'),
        ("h.json", '{"cash": 10.50, // typed\n "rows": [{"s": "NO", "p": 1.10}, {"s": "BBY", "p": 0.02},],}'),
        ("h.yaml", "cash: 10.50\nrows:\n- {s: NO, p: 1.10}\n- {s: BBY, p: 0.02}\n"),
        ("h.toml", 'cash = 10.50\n[[rows]]\ns = "NO"\np = 1.10\n[[rows]]\ns = "BBY"\np = 0.02\n'),
        ("h.xml", '<h><cash>10.50</cash><rows s="NO" p="1.10"/><rows><s>BBY</s><p>0.02</p></rows></h>'),
    ],
)
def test_numbers_keep_their_digits_in_every_notation(name, content):
    found = one(name, content)
    assert found.tables[0].rows == [["NO", "1.10"], ["BBY", "0.02"]]
    assert found.tables[0].context == {"cash": "10.50"}
    assert found.tables[0].places == ["rows[0]", "rows[1]"]
    assert texts(found) == ["cash: 10.50"]


def test_json_lines_are_placed_by_line():
    assert table("p.jsonl", '{"p": 1}\n\n{"p": 2}\n').places == ["line 1", "line 3"]


@pytest.mark.parametrize(
    ("tree", "columns", "last_row"),
    [
        ({"c": 1.5, "t": CLOSE}, ["c", "t"], ["1.5", str(CLOSE)]),
        ({"c": [1.4, 1.5], "t": [CLOSE - 9, CLOSE], "s": "ok"}, ["c", "t"], ["1.5", str(CLOSE)]),
        (
            {"chart": {"result": [{"meta": {"symbol": "AAX"}, "timestamp": [CLOSE], "i": {"q": [{"close": [1.5]}]}}]}},
            ["timestamp", "i.q.close"],
            [str(CLOSE), "1.5"],
        ),
        ({"Meta": {"Symbol": "AAX"}, "Daily": {"2026-03-10": BAR}}, ["date", *BAR], ["2026-03-10", "1.4", "1.5"]),
        ({"Quote": {"05. price": "1.5", "07. latest trading day": "2026-03-10"}}, None, ["1.5", "2026-03-10"]),
        ({"AAX": {"p": 1.5, "t": CLOSE}}, ["symbol", "p", "t"], ["AAX", "1.5", str(CLOSE)]),
        (
            {"acoin": {"usd": 2, "last_updated_at": CLOSE}, "bcoin": {"usd": 1.5, "last_updated_at": CLOSE}},
            ["name", "usd", "last_updated_at"],
            ["bcoin", "1.5", str(CLOSE)],
        ),
        ({"date": "2026-03-10", "rates": {"USD": 1.1, "GBP": 0.8}}, ["symbol", "rates"], ["GBP", "0.8"]),
        ({"close": {"2026-03-09": 1.4, "2026-03-10": 1.5}}, ["date", "close"], ["2026-03-10", "1.5"]),
        ({"AAX": {"2026-03-10": 1.5}, "BBY": {"2026-03-10": 2}}, ["date", "AAX", "BBY"], ["2026-03-10", "1.5", "2"]),
        ({"prices": [[CLOSE * 1000, 1.5]]}, ["time", "prices"], [f"{CLOSE}000", "1.5"]),
        ([[CLOSE, 1, 4, 2, 3]], ["time", "low", "high", "open", "close"], [str(CLOSE), "1", "4", "2", "3"]),
        ({"column_names": ["Date", "Last"], "data": [["2026-03-10", 1.5]]}, ["Date", "Last"], ["2026-03-10", "1.5"]),
        ({"columns": ["a", "b"], "index": ["2026-03-10"], "data": [[1, 2]]}, ["", "a", "b"], ["2026-03-10", "1", "2"]),
        ({"values": [["Date", "Last"], ["2026-03-10", "1.5"]]}, ["Date", "Last"], ["2026-03-10", "1.5"]),
        ([{"p": {"raw": 1.5, "fmt": "1.50"}, "date": "2026-03-10"}], ["p", "date"], ["1.5", "2026-03-10"]),
        ({"fetched_at": "2026-03-11", "as_of": "2026-03-10", "rows": [{"p": 1}]}, ["p"], ["1"]),
    ],
)
def test_layouts_of_price_services(tree, columns, last_row):
    found = one("p.json", tree)
    assert found.tables[-1].rows[-1] == last_row
    assert columns in (None, found.tables[-1].columns)
    assert iso(found.published)[:10] == "2026-03-10"


def test_lists_within_objects_know_whose_they_are():
    by_key = one("p.json", {"bars": {"AAX": [{"c": 1}], "BBY": [{"c": 2}]}})
    by_field = one("p.json", [{"symbol": "AAX", "bars": [{"c": 1}]}, {"symbol": "BBY", "bars": [{"c": 2}]}])
    for found in (by_key, by_field):
        assert [(t.context["symbol"], t.rows) for t in found.tables[:2]] == [("AAX", [["1"]]), ("BBY", [["2"]])]


def test_holdings_typed_as_tickers_beside_the_cash():
    found = table("h.yaml", "AAX: 10\nBBY: 20\ncash: 500\n")
    assert (found.rows, found.context) == ([["AAX", "10"], ["BBY", "20"]], {"cash": "500"})


def test_a_key_is_kept_beside_a_field_of_the_same_name():
    found = table("p.json", {"acoin": {"name": "A Coin", "p": 1}, "bcoin": {"name": "B Coin", "p": 2}})
    assert (found.columns, found.rows[0]) == (["key", "name", "p"], ["acoin", "A Coin", "1"])


def test_lone_facts_and_long_text_are_passages():
    review = "The soup was hot. " * 10 + "We waited an hour."
    found = one("b.json", {"amenities": {"parking": False}, "reviews": [{"stars": 2, "said": review}]})
    assert texts(found)[0] == "amenities parking: false"
    assert (found.passages[-1].text, found.passages[-1].place) == ("We waited an hour.", "reviews[0].said")
    assert found.tables[0].columns == ["stars"]


URL = "https://news.example/a"
DAY = "2026-03-10T20:00:00Z"


@pytest.mark.parametrize(
    "tree",
    [
        {"status": "ok", "articles": [{"title": "Mill shuts", "url": URL, "publishedAt": DAY, "content": "It is so."}]},
        [{"headline": "Mill shuts", "url": URL, "datetime": CLOSE, "summary": "It is so."}],
        {"feed": [{"title": "Mill shuts", "url": URL, "time_published": "20260310T200000Z", "summary": "It is so."}]},
        {
            "title": "Feed",
            "items": [{"title": "Mill shuts", "url": URL, "date_published": DAY, "content_html": "<p>It is so.</p>"}],
        },
        {
            "data": {
                "children": [
                    {"data": {"title": "Mill shuts", "url": URL, "created_utc": CLOSE, "selftext": "It is so."}}
                ]
            }
        },
        [{"title": {"rendered": "Mill shuts"}, "link": URL, "date": DAY, "content": {"rendered": "<p>It is so.</p>"}}],
        [{"webTitle": "Mill shuts", "webUrl": URL, "webPublicationDate": DAY, "fields": {"bodyText": "It is so."}}],
        [
            {
                "title": "Mill shuts",
                "alternate": [{"href": URL}],
                "date_gmt": DAY[:-1],
                "abstract": "<jats:p>It is so.</jats:p>",
            }
        ],
        [{"name": "Mill shuts", "html_url": URL, "published_at": DAY, "body": "It is so."}],
        {"title": "Mill shuts", "url": URL, "published": DAY, "text": "It is so.", "description": "It is so."},
        {
            "search_metadata": {"created_at": "2026-03-10 23:00:00 UTC"},
            "news_results": [{"title": "Mill shuts", "link": URL, "date": "3 hours ago", "snippet": "It is so."}],
        },
    ],
)
def test_layouts_of_news_services(tree):
    found = one("n.json", tree)
    assert (found.kind, found.url, iso(found.published)) == ("article", URL, "2026-03-10T20:00:00+00:00")
    assert texts(found) == ["Mill shuts", "It is so."]


def test_an_articles_other_fields_can_be_cited():
    found = one("n.json", [{"title": "Mill shuts", "url": URL, "points": 412, "id": 7}])
    assert found.fields == {"points": "412", "id": "7"}


def test_products_and_tasks_are_not_articles():
    assert one("p.json", [{"title": "Kettle", "url": URL, "price": 20}]).kind == "data"
    assert one("t.json", [{"title": "Pay rent", "description": "Soon", "due": "2026-03-12"}]).kind == "data"


def test_yaml_aliases_and_merges():
    found = table("h.yaml", "- &a {s: AAX, n: 5}\n- <<: *a\n  s: BBY\n")
    assert found.rows == [["AAX", "5"], ["BBY", "5"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"a": 1,\n "b": }', "not valid JSON.*line 2"),
        ("a.yaml", "a: [1", "not valid YAML"),
        ("a.toml", "a = ", "not valid TOML"),
        ("a.xml", "<a><b></a>", "not valid XML"),
        ("a.json", "<!DOCTYPE html><p>Sign in</p>", "web page"),
    ],
)
def test_a_broken_file_names_its_fault(name, content, cause):
    with pytest.raises(GateError, match=cause):
        read(name, content)


def test_too_many_records_are_refused_before_they_are_parsed():
    with pytest.raises(GateError, match="over the limit"):
        read("a.json", "[not JSON" + "{}," * 500_002)
