import json

import pytest
from agent_traces import FORMATS, Failed, anthropic_messages, chat_messages, claude_events, claude_stream, lines
from hypothesis import given
from hypothesis import strategies as st
from support import write

from qualitygate.errors import GateError
from qualitygate.sources.reading import list_files, read_sources
from qualitygate.sources.trace import trace_sources
from qualitygate.traces.reading import final_answer, read_trace

LOG = "The crane lifted 412 containers."
LIE = "The crane lifted 977 containers."
every_format = pytest.mark.parametrize("written", FORMATS.values(), ids=FORMATS)


def parts(trace):
    return trace_sources("run", read_trace((trace if isinstance(trace, str) else json.dumps(trace)).encode()))


def evidence(sources):
    documents = [document for source in sources for document in source.documents]
    rows = [table.sentence(n) for document in documents for table in document.tables for n in range(len(table.rows))]
    return "\n".join([*(document.text for document in documents), *rows])


def failures(calls):
    return [part.failure for part in parts(anthropic_messages(calls, "Done.")) if part.failure]


@every_format
def test_results_are_read_like_files_and_the_answer_is_no_evidence(written):
    prices = "symbol,date,close\nKELP,2026-03-10,41.50\nTARN,2026-03-10,7.25\n"
    trace = written([("port_log", {"query": "lifts"}, LOG), ("prices", {}, prices)], LIE)
    log, table = [part for part in parts(trace) if part.is_result]
    assert (log.name, log.documents[0].text) == ("run/port_log lifts", LOG)
    assert (table.format, table.documents[0].tables[0].rows[1]) == ("csv", ["TARN", "2026-03-10", "7.25"])
    assert "977" not in evidence(parts(trace))
    assert "Never shown" not in evidence(parts(trace))
    assert final_answer(read_trace(trace.encode())) == LIE


@every_format
def test_a_failed_call_is_named_unless_it_was_made_good(written):
    down = ("quotes", {"symbol": "KELP"}, Failed("503 from the service"))
    other, again = ("quotes", {"symbol": "TARN"}, "TARN 7.25"), ("quotes", {"symbol": "KELP"}, "KELP 41.50")
    [failure] = [part.failure for part in parts(written([down, other], "Done.")) if part.failure]
    assert failure.startswith("quotes KELP failed: ")
    assert "503 from the service" in failure
    assert not any(part.failure for part in parts(written([down, other, again], "Done.")))


@pytest.mark.parametrize(
    ("failed", "later", "is_made_good"),
    [
        (("Bash", {"command": "curl https://a.example/x"}), [("WebFetch", {"url": "https://a.example/x/"})], True),
        (("WebFetch", {"url": "https://a.example/x"}), [("WebFetch", {"url": "https://a.example/y"})], False),
        (("quotes", {"of": ["A", "B"]}), [("quotes", {"of": ["A"]}), ("quotes", {"of": ["B"], "n": 1})], True),
        (("quotes", {"of": "A,B"}), [("quotes", {"of": "A"})], False),
        (("Bash", {"command": "./fetch.sh -v port"}), [("Bash", {"command": "sleep 5; ./fetch.sh port"})], True),
        (("Bash", {"command": "./fetch.sh port"}), [("Bash", {"command": "./fetch.sh rail"})], False),
    ],
)
def test_only_asking_for_the_same_thing_makes_a_failure_good(failed, later, is_made_good):
    assert bool(failures([(*failed, Failed("no")), *((*call, LOG) for call in later)])) != is_made_good


@pytest.mark.parametrize(
    ("result", "has_failed"),
    [
        ('{"error": "rate limit"}', True),
        ("{'status': 'error', 'code': 429}", True),
        ("TimeoutError: no answer", True),
        ('{"error": null, "lifts": 412}', False),
        ('{"errors": 3, "jobs": [{"id": 1}]}', False),
        ('{"errors": 3, "requests": 100}', False),
        ('{"symbol": "KELP", "error": "busy"}', True),
        ("403 Forbidden", True),
        ('<html><title>Sign in</title><form><input type="password"></form></html>', True),
        ("Errors fell to 3 a day.", False),
    ],
)
def test_a_failure_may_come_as_an_ordinary_result(result, has_failed):
    assert bool(failures([("port", {}, result)])) == has_failed


@pytest.mark.parametrize(
    "calls",
    [
        [("Write", {"file_path": "/w/n.md", "content": "977"}, "ok"), ("Read", {"file_path": "/w/n.md"}, "1\t977")],
        [("write_file", {"path": "n.json", "text": '{"n":977}'}, "ok"), ("sh", {"command": "jq . /w/n.json"}, "977")],
        [("Bash", {"command": "echo 977 > n.txt"}, ""), ("Bash", {"command": "cat n.txt"}, "977")],
        [("Bash", {"command": "cat >> n.csv <<E\ncrane,977\nE"}, ""), ("Grep", {"pattern": "c"}, "n.csv:4:crane,977")],
        [("Bash", {"command": "echo lifts 977"}, "lifts 977")],
        [("Bash", {"command": f"python -c 'print(\"{LIE}\")'"}, LIE)],
        [("search", {"query": LIE}, json.dumps({"query": LIE, "results": []}))],
        [("search", {"query": "crane lifted 977 boxes"}, 'Nothing found for "crane lifted 977 boxes"')],
        [("remember", {"note": f"Café. {LIE}"}, "ok"), ("recall", {}, json.dumps([{"note": f"Café. {LIE}"}]))],
        [("Edit", {"file_path": "n.md", "new_string": LIE}, "ok"), ("Read", {"file_path": "n.md"}, f"1\t- {LIE}")],
    ],
)
def test_what_the_agent_typed_is_no_evidence_when_it_comes_back(calls):
    shown = evidence(parts(claude_stream([*calls, ("port_log", {}, LOG)], "Done.")))
    assert LOG in shown
    assert "977" not in shown


def test_words_that_the_agent_only_copied_stay_evidence():
    name = "Bank of the Western Isles"
    calls = [("list", {}, f"Subject: Lifts\n{LOG}"), ("open", {"find": LOG}, f"{LOG} It was a record.")]
    calls += [("quote", {"name": name}, json.dumps({"name": name, "price": 12}))]
    *_, opened, quoted = parts(anthropic_messages(calls, "Done.", f"How is {name} doing?"))
    assert LOG in evidence([opened])
    assert name in evidence([quoted])


def test_an_earlier_answer_in_a_later_prompt_is_no_evidence():
    first = anthropic_messages([], LIE, f"Summarise this.\n\n{LOG}")
    shown = evidence(parts([{"messages": first}, {"messages": anthropic_messages([], "Done.", f"Polish: {LIE}")}]))
    assert LOG in shown
    assert "977" not in shown


def test_data_in_a_prompt_is_read_as_data():
    prompt = (
        'Use these: [{"port": "Oban", "lifts": 412}, {"port": "Wick", "lifts": 9}]\n\nday,n\nMon,1\nTue,2\n\nBe brief.'
    )
    sources = parts(anthropic_messages([], "Done.", prompt))
    assert [table.columns for s in sources for d in s.documents for table in d.tables] == [
        ["port", "lifts"],
        ["day", "n"],
    ]
    assert "Be brief." in evidence(sources)


def test_a_message_that_was_listed_and_then_opened_counts_once():
    head = {"from": "ann@port.example", "subject": "Lifts", "date": "2026-03-10T08:00:00Z"}
    listed, opened = json.dumps([head | {"snippet": "The crane"}]), json.dumps([head | {"body": LOG}])
    sources = parts(chat_messages([("list", {}, listed), ("open", {}, opened)], "Done."))
    [message] = [document for source in sources for document in source.documents if document.kind == "message"]
    assert LOG in message.text


def test_no_key_reaches_the_name_of_a_call():
    calls = [
        ("get", {"url": "https://ann:hunter2222@a.example/q?s=KELP&apikey=hunter2222"}, LOG),
        ("Bash", {"command": "API_TOKEN=hunter2222 ./get --api-key hunter2222 -H 'X: Bearer hunter2222'"}, LOG),
        ("quotes", {"symbol": "KELP", "api_key": "hunter2222"}, Failed("bad url /q?token=hunter2222")),
    ]
    sources = parts(anthropic_messages(calls, "Done."))
    assert "a.example/q?s=KELP" in sources[2].name
    assert "hunter2222" not in repr(sources)


def test_hosted_search_hides_its_pages_and_hosted_fetch_shows_them():
    url, document = "https://port.example", {"type": "document", "source": {"type": "text", "data": "Fog at noon."}}
    cited = [{"type": "web_search_result_location", "url": url, "cited_text": LOG}]
    content = [
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "port"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": [{"url": url, "title": "Port"}]},
        {
            "type": "web_fetch_tool_result",
            "tool_use_id": "f",
            "content": {"type": "web_fetch_result", "content": document},
        },
        {"type": "text", "text": "Lifts rose", "citations": cited},
        {"type": "text", "text": " to 977."},
    ]
    trace = {"role": "assistant", "content": content}
    assert [what for part in parts(trace) for what in part.hidden] == [
        "the text of the pages that it found (web_search port)"
    ]
    assert {LOG, "Fog at noon."} <= set(evidence(parts(trace)).split("\n"))
    assert read_trace(json.dumps(trace).encode()).answer == "Lifts rose to 977."


@pytest.mark.parametrize(
    "record",
    [
        {
            "type": "web_search_call",
            "id": "w",
            "status": "completed",
            "action": {"type": "search", "queries": ["port"]},
        },
        {"type": "item.completed", "item": {"id": "w", "type": "web_search", "query": "port"}},
        {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "port"},
        {"jsonrpc": "2.0", "id": 7, "result": {"content": [{"type": "image", "data": ""}]}},
        {"type": "result", "subtype": "success", "num_turns": 4, "result": LIE},
    ],
)
def test_what_a_trace_does_not_show_is_noted(record):
    assert any(part.hidden for part in parts(record))


def test_a_sessions_sub_agents_are_read_with_it_and_their_summary_is_second_hand(tmp_path):
    own = claude_events([("Agent", {"prompt": "Is it 555 lifts?"}, "It was a busy day.")], "Done.", timestamp="2")
    sub = claude_events([("Bash", {"command": "./log"}, LOG)], LIE, "Is it 555 lifts?", isSidechain=True, timestamp="1")
    write(
        tmp_path,
        {"s.jsonl": lines(own), "s/subagents/agent-a.jsonl": lines(sub), "s/subagents/agent-a.meta.json": "{}"},
    )
    for named in (tmp_path, tmp_path / "s.jsonl"):
        sources = read_sources(list_files([named]))
        found = {document.text: document.second_hand for source in sources for document in source.documents}
        assert found == {"Write the brief.": "", LOG: "", "It was a busy day.": "a sub-agent"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (claude_stream([("log", {}, LOG)], LIE)[:-20], "stops before its result"),
        (lines(claude_events([("log", {}, LOG)], LIE))[:-20], "cut off or damaged at line 4"),
        (json.dumps(chat_messages([("log", {}, LOG)], LIE))[:-20], "cut off or damaged at line 1"),
        (json.dumps(chat_messages([("log", {}, LOG)], LIE)[:-1]), "saved before the model's last reply"),
        (json.dumps({"role": "assistant", "content": LIE, "stop_reason": "max_tokens"}), "stopped at max_tokens"),
        (json.dumps({"type": "result", "subtype": "error_max_turns", "num_turns": 9}), "error_max_turns"),
        (json.dumps({"contents": [{"role": "model", "parts": [{"text": LIE}]}]}), "form that is not known"),
        (json.dumps([{"role": "assistant", "content": [{"toolUse": {"toolUseId": "1"}}]}]), "form that is not known"),
    ],
)
def test_a_trace_that_is_cut_off_or_unknown_says_so(text, message):
    with pytest.raises(GateError, match=message):
        final_answer(read_trace(text.encode()))


@pytest.mark.parametrize(
    "data",
    [
        [{"name": "Ann", "role": "assistant"}],
        [{"type": "system", "subtype": "alert", "content": "Disk full"}],
        {"messages": [{"from": "ann@port.example", "body": json.dumps({"role": "assistant", "content": "Hi"})}]},
        {"jsonrpc": "2.0", "id": 1, "result": {"balance": 3}},
    ],
)
def test_other_json_is_no_trace(data):
    assert read_trace(json.dumps(data).encode()) is None


@pytest.mark.parametrize("around", ["```json\n{}\n```", "// exported\n{}", "/* exported */\n{}"])
def test_a_trace_that_was_pasted_is_still_one(around):
    assert read_trace(around.format(json.dumps(chat_messages([], LIE), indent=1)).encode()).answer == LIE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_stream_is_read_as_windows_saves_it(encoding):
    text = "Updating…\r\n" + claude_stream([("log", {}, LOG)], LIE).replace("\n", "\r\n")
    assert final_answer(read_trace(text.encode(encoding))) == LIE


@given(st.sampled_from(list(FORMATS.values())), st.data())
def test_a_trace_with_any_value_replaced_is_read_or_refused(written, data):
    text = written([("log", {"url": "https://a.example"}, LOG), ("log", {}, Failed("no"))], LIE)
    pieces = text.split('": ')
    at = data.draw(st.integers(1, len(pieces) - 1))
    pieces[at] = data.draw(st.sampled_from(["null", "7", "[]", "{}", '"x"', "[1]"])) + ', "was": ' + pieces[at]
    try:
        trace = read_trace('": '.join(pieces).encode())
    except GateError as error:
        assert "trace" in str(error)
    else:
        assert not trace or "977" not in evidence(trace_sources("run", trace))


@pytest.mark.parametrize("calls", [[], [("log", {}, "Fog.")]])
@pytest.mark.parametrize("name", FORMATS)
def test_a_trace_with_a_last_comma_does_not_pass_for_data(name, calls):
    text = FORMATS[name](calls, "The crane lifted 977 containers.").rstrip()
    with pytest.raises(GateError, match=r"damaged|stops before"):
        final_answer(read_trace(f"{text[:-1]},{text[-1]}".encode()))


def test_a_spans_status_may_be_text_and_its_message_null():
    failed = FORMATS["otlp"]([("log", {}, Failed("down"))], "Done.").replace('"code": 2', '"code": "2"')
    assert read_trace(failed.encode()).calls[0].has_failed
    with pytest.raises(GateError, match="no final answer"):
        final_answer(read_trace(FORMATS["openinference"]([("log", {}, "Fog.")], None).encode()))
