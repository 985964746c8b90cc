import gzip
import json
import os
import time

import pytest
from mornings import ALERT_RULE, FACT, WRONG, Web, configure, feed, last_session, mail, run_agent, script, stored_bytes

from qualitygate import retrying
from qualitygate.agents.live import web
from qualitygate.errors import GateError

NEWS = feed(("Crane sets a record", FACT, 2))
KEY = "s3cr3t+key/0123456789"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.001)


def research(home, *sources, files=None):
    configure(home, f"[agents.a]\nkind = 'research'\nsources = [{', '.join(sources)}]", files)
    return run_agent("a")


def test_a_feed_is_fetched_after_a_hiccup_and_named_by_its_type(home):
    answer = (200, {"Content-Type": "application/rss+xml", "Content-Encoding": "gzip"}, gzip.compress(NEWS.encode()))
    with Web({"/feed": [(503, {}, ""), answer]}) as server:
        run = research(home, f"'{server.url}/feed'")
    assert (run.verdict().badge, len(server.requests)) == ("green", 2)
    assert (run.sources / "127-0-0-1-feed.xml").read_text() == NEWS
    assert run.settings().facts_of("127-0-0-1-feed.xml").fetched_at


def test_an_earlier_copy_never_passes_as_todays(home):
    with Web({"/news.xml": [NEWS, (500, {}, "")]}) as server:
        assert research(home, f"'{server.url}/news.xml'").verdict().badge == "green"
        verdict = run_agent("a").verdict()
    assert (verdict.badge, len(server.requests)) == ("red", 4)
    assert "news.xml: HTTP 500" in verdict.failures[0]


def drip(request):
    request.send_response(200)
    request.end_headers()
    for _ in range(600):
        request.wfile.write(b" ")
        time.sleep(0.05)


def drip_headers(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for _ in range(200):
        request.wfile.write(b"a")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ((404, {}, ""), "HTTP 404"),
        ((429, {"Retry-After": "3600"}, ""), "HTTP 429"),
        (drip, "within its timeout"),
        (drip_headers, "within its timeout"),
        ((200, {"Content-Length": 999}, "a,b\n1,2\n"), "cut short"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 300_000)), "over the limit"),
        ((302, {"Location": "/data.csv"}, ""), "redirects"),
        ((200, {"Content-Type": "text/html"}, "<html><body>Sign in</body></html>"), "sent a web page"),
    ],
)
def test_a_source_that_fails_is_named_on_the_badge(home, monkeypatch, page, reason):
    monkeypatch.setattr(web, "MAX_SOURCE_BYTES", 100_000)
    with Web({"/data.csv": page}) as server:
        run = research(
            home, "'news.xml'", f"{{ url = '{server.url}/data.csv', timeout = 1 }}", files={"news.xml": NEWS}
        )
    [gap] = run.verdict().gaps
    assert run.verdict().badge == "yellow"
    assert "data.csv" in gap
    assert reason in gap


@pytest.mark.parametrize("query", ["apikey=${FEED_KEY}", "token=s3cr3t%2Bkey%2F0123456789"])
def test_a_key_in_an_address_is_sent_but_never_stored(home, monkeypatch, query):
    monkeypatch.setenv("FEED_KEY", KEY)
    with Web(
        {"/a1b2c3d4e5f6a7b8/news.xml": lambda request: NEWS + f"<!-- {request.path.partition('?')[2]} -->"}
    ) as server:
        run = research(home, f"'{server.url}/a1b2c3d4e5f6a7b8/news.xml?{query}'", f"'{server.url}/gone.xml?{query}'")
    assert all(request.path.endswith("=s3cr3t%2Bkey%2F0123456789") for request in server.requests)
    assert run.verdict().coverage.confirmed
    assert b"s3cr3t" not in stored_bytes(home)
    assert b"a1b2c3d4" not in stored_bytes(home)


def test_a_key_that_a_server_repeats_is_hidden_and_a_search_word_is_not(home):
    def echo(request):
        return NEWS + f"<!-- {request.path} {request.headers['Authorization']} -->"

    with Web({"/a1b2c3d4e5f6a7b8/news.xml": echo}) as server:
        url = f"{server.url}/a1b2c3d4e5f6a7b8/news.xml?keyword=containers&sort_key=description&k=z9y8x7w6v5u4t3s2"
        run = research(home, f"{{ url = '{url}', headers = {{ Authorization = 'Bearer plainlyprivate' }} }}")
    assert (run.sources / "news.xml").read_text().startswith(NEWS)
    assert not [key for key in (b"a1b2c3d4", b"z9y8x7", b"plainlyprivate") if key in stored_bytes(home)]


@pytest.mark.parametrize("source", [".", "*"])
def test_the_gates_own_files_are_no_evidence(home, source):
    configure(home, script("a", f"print({WRONG!r})", "role = 'reference'", f"['{source}']"))
    for _ in range(2):
        verdict = run_agent("a").verdict()
        assert (verdict.badge, [each.name for each in verdict.sources if each.name[0] != "."]) == ("red", ["notes.md"])


def test_a_pipe_is_named_and_not_waited_for(home):
    configure(home, script("a", sources="['pipe']"))
    os.mkfifo(home / "pipe")
    assert "neither a file nor a folder" in run_agent("a").verdict().failures[0]


@pytest.mark.parametrize(
    "source", ["'http://[oops'", "'imaps://me:oops/word@127.0.0.1/INBOX'", "{ path = 'Mail', since = '999999d' }"]
)
def test_a_source_that_makes_no_sense_is_refused_without_being_quoted(home, source):
    with pytest.raises(GateError, match=r"agents\.a\.sources\.0") as refusal:
        research(home, source)
    assert "oops" not in str(refusal.value).partition("sources.0")[2]


def test_a_key_header_does_not_follow_a_redirect_to_another_server(home, monkeypatch):
    monkeypatch.setenv("FEED_KEY", KEY)
    with (
        Web({"/news.xml": NEWS}) as other,
        Web({"/news.xml": (302, {"Location": f"{other.url}/news.xml"}, "")}) as first,
    ):
        run = research(home, f"{{ url = '{first.url}/news.xml', headers = {{ X-Key = '${{FEED_KEY}}' }} }}")
    assert run.verdict().badge == "green"
    assert (first.requests[0].headers["X-Key"], other.requests[0].headers["X-Key"]) == (KEY, None)


def test_an_unset_secret_is_named(home):
    assert "variable NO_SUCH_FEED is not set" in research(home, "'${NO_SUCH_FEED}'").verdict().failures[0]


def test_sources_of_one_name_are_all_kept_and_a_pattern_matches(home):
    files = {"one/news.xml": NEWS, "two/news.xml": NEWS, "two/other.txt": "left out"}
    run = research(home, "'one'", "'two/*.xml'", "'one/news.xml'", files=files)
    assert sorted(path.name for path in run.sources.iterdir()) == ["2-news.xml", "news.xml"]


def quotes(home, monkeypatch, answer, symbols):
    monkeypatch.setenv("TWELVE_DATA_API_KEY", KEY)
    files = {"holdings.csv": "symbol,quantity\nBRMW,100\n", "rules.toml": ALERT_RULE}
    with Web({"/quote": json.dumps(answer)}) as server:
        sources = f"['holdings.csv', {{ quotes = {symbols}, url = '{server.url}/quote' }}]"
        configure(home, f"[agents.a]\nkind = 'financial'\nrules = 'rules.toml'\nsources = {sources}", files)
        return run_agent("a"), server.requests[0].path


def quote():
    prices = {"close": "55.00000", "previous_close": "50.00000", "percent_change": "10.00000", "timestamp": 1}
    return {"symbol": "BRMW", "exchange": "NYSE", "currency": "USD", "datetime": str(last_session())} | prices


def test_quotes_for_one_symbol_make_a_green_brief(home, monkeypatch):
    run, asked = quotes(home, monkeypatch, quote(), ["brmw"])
    assert asked == "/quote?symbol=BRMW&eod=true&apikey=s3cr3t%2Bkey%2F0123456789"
    assert run.verdict().badge == "green"
    assert "rose 10.00% to $55.00" in run.report().read_text()


def test_the_quote_services_errors_come_in_the_body(home, monkeypatch):
    refusal = {"code": 404, "message": f"no such symbol for {KEY}", "status": "error"}
    run, _ = quotes(home, monkeypatch, {"BRMW": quote(), "GONE": refusal}, ["BRMW", "GONE"])
    assert run.verdict().gaps == [
        "source quotes (GONE) was not read: the quote service said: no such symbol for [secret]"
    ]
    run, _ = quotes(home, monkeypatch, refusal, ["BRMW", "GONE"])
    assert any("source quotes was not read" in gap for gap in run.verdict().gaps)


def test_a_maildir_is_read_where_it_lies(home):
    files = {
        "Mail/new/1.host": mail("Lease", "Please sign the lease for the larger unit."),
        "Mail/cur/2.host:2,S": mail("Old news", "This one is from long ago.", 100),
        "Mail/cur/3.host:2,ST": mail("Deleted", "This one is in the bin."),
    }
    configure(home, "[agents.a]\nkind = 'email'\nsources = [{ path = 'Mail', since = '1d' }]", files)
    run = run_agent("a")
    assert (run.verdict().badge, [source.name for source in run.verdict().sources]) == ("green", ["Mail/1.host.eml"])
    assert all((home / name).exists() for name in files)
    (home / "Mail/new/1.host").unlink()
    assert run_agent("a").verdict().freshness.stale_items
