import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from stored_runs import at

from qualitygate.dashboard.report import Mark, draw_report
from qualitygate.text.reading import parse_report

HARMLESS_TAGS = (
    "p ul ol li dl dt dd blockquote pre code strong em del sub sup table thead tbody tfoot tr th td caption div a "
    "h3 h4 h5 h6 br hr mark span"
)
HARMLESS_ATTRIBUTES = {
    "class",
    "data-proof",
    "tabindex",
    "role",
    "href",
    "rel",
    "target",
    "colspan",
    "rowspan",
    "start",
}


def drawn(text, marks=(), name="report.md", room=10**6):
    return html.fragment_fromstring(draw_report(text, name, list(marks), room).finish(), create_parent="div")


def marked(tree, proof="f"):
    return "".join(node.text or "" for node in tree.xpath(f"//*[@data-proof='{proof}']"))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Up 5% then «5%» again", "5%"),
        ("**Up «5%**, and _more_» besides", "5%, and more"),
        ("# 1\r\n\r\n1. «1»\r\n2. 1\r\n", "1"),
        ("| a | b |\n|---|---|\n| 5 | 5 |\n| 5 \\| 5 | «5» |\n", "5"),
        ("[5](https://example.com/5) and «5»", "5"),
        ("Costs «\\$5 &amp; more»", "$5 & more"),
        ("> - 🚢 船 «5»", "5"),
        ("```markdown\n# Title\n\n- up **«5%»**\n```\n", "5%"),
        ('Today:\n\n```json\n{"a": 5, "b": «5»}\n```\n', "5"),
        ("Name   Old   New\nPier   5     «5»\n", "5"),
        ("Intro\n\n<table><tr><td>5</td><td>«5»</td></tr></table>\n", "5"),
        ("See [the log](«https://example.com/gone») now", "(https://example.com/gone)"),
        ("![Up «5%» *today*](chart.png)", "5%"),
        ('<html><img src=a alt="Up &pound;4 or «&pound;5»">', "£5"),
        ("---\nday: 5\n---\nUp «5»", "5"),
        ('{"a": [{"b": "caf\\u00e9 «\\u00a35»"}, {}], "c": []}', "£5"),
        ("<html><style>p{}</style><p>AT&T &pound;4 and «&pound;<b>5</b>»</p>", "£5"),
    ],
)
def test_the_mark_lies_on_the_span(text, shown):
    span = text.index("«"), text.index("»") - 1
    text = text.replace("«", "").replace("»", "")
    tree = drawn(text, [Mark(span, "red", "f")])
    assert marked(tree) == shown
    if shown == "5":
        assert "5" not in tree.xpath("string(//mark/following::text())")
    assert tree.text_content() == drawn(text).text_content() or "gone" in shown


def test_a_fault_is_drawn_over_its_claim_and_each_is_one_stop_for_the_keyboard():
    text = "It **rose 5%** today."
    tree = drawn(text, [Mark((0, len(text)), "confirmed", "c"), Mark(at(text, "5%"), "red", "f")])
    assert (marked(tree, "c"), marked(tree)) == ("It rose  today.", "5%")
    assert len(tree.xpath("//*[@tabindex]")) == 2


def test_a_mark_has_no_seam_at_an_entity():
    text = "<html><p>It is &euro;5 &amp; more.</p>"
    assert [mark.text for mark in drawn(text, [Mark(at(text, "&euro;5 &amp; m"), "red", "f")]).iter("mark")] == [
        "€5 & m"
    ]


def test_text_after_broken_html_is_still_shown():
    assert drawn('<html><p>a &#; b</p><p>c &# d;</p><a x="e', name="r.html").text_content() == 'a &#; bc &# d;<a x="e'


def test_plain_text_is_drawn_character_for_character():
    text = "# Sum\n\n120*84.35 and 2*3 <b>&amp;\n+ 455.00\n- 186.20\n\nItem    Cost\n----\nTiles     40\n\n_End_\n"
    tree = drawn(text, [Mark(at(text, "84.35"), "red", "f")], "report.txt")
    assert tree.text_content() == text
    assert marked(tree) == "84.35"
    assert [table.text_content() for table in tree.iter("pre")] == ["Item    Cost\n----\nTiles     40\n"]


def test_markdown_keeps_the_signs_of_a_sum():
    tree = drawn("120*84.35 and 2*3, *stressed*\n\n+ 455.00\n- 186.20\n")
    assert tree[0].text_content() == "120*84.35 and 2*3, stressed"
    assert [each.get("class") for each in tree.iter("ul")] == ["plus", "minus"]


@pytest.mark.parametrize("frame", ["<html><div>{}</div>", "{}"])
def test_spans_side_by_side_are_drawn_apart(frame):
    row = frame.format("<span>120</span><span>84.35</span><span>4.70%</span>")
    assert drawn(row).text_content().split() == ["120", "84.35", "4.70%"]


def test_json_keeps_its_shape():
    tree = drawn(json.dumps({"rows": [{"a": 1, "b": {"c": 2}}, {"a": 3}], "end": "x"}))
    assert [key.text for key in tree.xpath("dl/div/dt")] == ["rows", "end"]
    assert [key.text for key in tree.xpath("dl/div/dd/ul/li/dl/div/dt")] == ["a", "b", "a"]


WORD = st.sampled_from(["ferry", "5%", "$1,200", "pier", "a&b", "café", "船", "x<y", "1."])
PHRASE = st.lists(st.tuples(st.sampled_from(["{}", "**{}**", "`{}`", "[{}](https://e.example/5)"]), WORD), min_size=1)
SENTENCE = PHRASE.map(lambda parts: "The " + " ".join(form.format(word) for form, word in parts) + " ends.")


@given(st.lists(st.tuples(st.sampled_from(["", "- ", "## ", "> ", "3. "]), SENTENCE), min_size=1), st.booleans())
def test_every_claim_is_marked_on_its_own_words(lines, as_json):
    text = "\n\n".join(map("".join, lines))
    text = json.dumps({"items": [line.replace("[", "") for _, line in lines]}) if as_json else text
    claims = parse_report(text).claims
    tree = drawn(text, [Mark(claim.span, "confirmed", f"c{n}") for n, claim in enumerate(claims)])
    for n, claim in enumerate(claims):
        assert list(filter(str.isalnum, marked(tree, f"c{n}"))) == list(filter(str.isalnum, claim.text))


PIECES = [
    *["<script>", "</script>", "<style>", "<svg/onload=x>", "<iframe>", "<form>", "<div>", "</div>", "</article>"],
    *["<table>", "<td>", "<li>", "<a>", "</a>", "<![x[", "<!--", "-->", "```", "\n\n", "<html>", "x"],
    *["<img src=https://e.example/i onerror=x>", '<a href="javascript:x" style=x>', "<a href=' java\tscript:x'>"],
    *["[a](javascript:x)", "[a](data:text/html,x)", "![a](https://e.example/i)", "<javascript:x>", '<p id="sheet">'],
    *['https://e.example/"onclick="x', "&#x3c;b&#62;", "&#" + "9" * 5000 + ";"],
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["report.md", "report.html", "a.txt"]), st.data()
)
def test_nothing_in_a_report_takes_effect(pieces, name, data):
    text = "".join(pieces)
    span = tuple(sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2))))
    output = draw_report(text, name, [Mark(span, "red", "f")], 10**6).finish()
    assert output.count("<div") == output.count("</div")
    for node in drawn(text, [Mark(span, "red", "f")], name).iter():
        assert node.tag in HARMLESS_TAGS.split()
        assert set(node.attrib) <= HARMLESS_ATTRIBUTES
        assert node.get("href", "https://").startswith("https://")


@pytest.mark.parametrize("text", ["[" * 5000 + "]" * 5000, "<html>" + "<div>" * 5000 + "x", "> " * 500 + "x"])
def test_deep_nesting_is_drawn_without_a_crash(text):
    assert draw_report(text, "report.md", [], 10**6).finish()


@pytest.mark.parametrize("text", ["word " * 5000, json.dumps(["word"] * 5000), "<html>" + "<p>word" * 5000])
def test_a_report_past_its_room_is_cut_and_says_so(text):
    canvas = draw_report(text, "report.md", [], 1000)
    assert canvas.is_cut
    assert 900 < len(canvas.finish()) < 1200
