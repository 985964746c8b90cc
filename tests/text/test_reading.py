import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qualitygate.errors import GateError
from qualitygate.text.reading import parse_report

TABLE = "| Item | Cost |\n|---|--:|\n| Tiles | **€40** |\n"
PAGE = "<table><tr><th>Item</th><th>Cost</th></tr><tr><td>Tiles</td><td><b>&euro;40</b></td></tr></table>"
OBJECT = '[{"Item": "Tiles", "Cost": "\\u20ac40"}]'


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("\n", "\r\n"),
        f"```markdown\n{TABLE}```\n",
        PAGE,
        f"<!doctype html><html><style>td{{width:9px}}</style><body>{PAGE}</body></html>",
        OBJECT,
        f"```json\n{OBJECT}\n```",
    ],
)
def test_every_format_gives_the_same_claims_at_their_places(text):
    claims = parse_report(text).claims
    assert [(claim.label, claim.text) for claim in claims] == [("Item", "Tiles"), ("Cost", "€40")]
    assert text[slice(*claims[1].span)] in ("€40", "&euro;40", "\\u20ac40")


def test_wrapped_lines_are_one_sentence_and_headings_nest():
    report = parse_report("# Day\n## Urgent\n- The kiln is due for\n  repair soon. It leaks.\n")
    assert [claim.text for claim in report.claims[2:]] == ["The kiln is due for repair soon.", "It leaks."]
    assert [heading.text for heading in report.blocks[-1].headings] == ["Day", "Urgent"]


def read(text, name="report.md"):
    return [claim.text for claim in parse_report(text, name).claims]


@pytest.mark.parametrize(
    "line",
    ["Cost 120*84.35 and 7*3", "Rated 5* by _id_7 [2]", "Set <b> to a\\_b &amp; ~~c", "> 5% of them", "<p> is 4"],
)
def test_no_character_of_plain_text_is_markup(line):
    assert read(line, "report.txt") == [line]


@pytest.mark.parametrize("name", ["report.txt", "report.md"])
def test_the_signs_of_a_sum_are_kept_and_bullets_are_not(name):
    text = "Kiln 12*4.50 and 3*2\n+ 455.00\n- 186.20\n\n- 3 **new** orders\n"
    assert read(text, name) == ["Kiln 12*4.50 and 3*2", "+ 455.00", "- 186.20", "3 new orders"]


def test_plain_text_has_headings_items_and_rows():
    text = (
        "STOCK\n"
        "  Item     Count    Cost\n"
        "  Tiles       12   40.00\n"
        "  ----------------------\n"
        "  Total            40.00\n"
        "\n"
        "* Order grout\n"
    )
    report = parse_report(text, "report.txt")
    assert [block.kind for block in report.blocks] == ["heading", "row", "row", "item"]
    assert [(claim.label, claim.text) for claim in report.blocks[2].claims] == [("Item", "Total"), ("Cost", "40.00")]


def test_a_first_row_of_figures_is_no_header():
    assert "3" in " ".join(read("Tiles   3   5\nGrout   4   6\n", "report.txt"))


@pytest.mark.parametrize("frame", ["<html><div>{}</div>", "Row: {}"])
@pytest.mark.parametrize(
    ("spans", "words"),
    [
        ('<span>120</span><span class="n">840.35</span><span><b>-4.70%</b></span>', "120 840.35 -4.70%"),
        ("<b>Tiles</b><span>&euro;40</span>", "Tiles €40"),
        ("<span>$</span><span>12</span><span>.50</span> or <span>5</span><span>%</span>", "$12.50 or 5%"),
        ("<span>T</span>iles <b>1</b><i>2</i>", "Tiles 12"),
    ],
)
def test_elements_side_by_side_do_not_run_together(frame, spans, words):
    (claim,) = parse_report(frame.format(spans)).claims
    assert claim.text.removeprefix("Row: ").split() == words.split()
    assert "120840.35" not in [str(figure.value) for figure in claim.figures]


@pytest.mark.parametrize(
    "text",
    [
        "![Sales rose 9%](chart.png)",
        '<img src="chart.png" alt="Sales rose 9%">',
        "<html><figure><img title='alt=\"x\"' data-alt=y ALT='Sales rose 9%'></figure>",
    ],
)
def test_the_description_of_an_image_is_a_claim(text):
    (claim,) = parse_report(text).claims
    assert claim.text == text[slice(*claim.span)] == "Sales rose 9%"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_front_matter_is_no_claim_but_text_between_rulers_is(line_end):
    text = "---\ntitle: Day 12\ntags:\n  - kiln\n---\nIt leaks.\n".replace("\n", line_end)
    assert [text[slice(*claim.span)] for claim in parse_report(text).claims] == ["It leaks."]
    assert read("---\nTotal: 12\n---\nIt leaks.\n") == ["Total: 12", "It leaks."]


def test_sentences_are_split_in_any_script_and_without_a_full_stop():
    assert len(parse_report("工厂已经关闭。价格上涨了。\n\nno full stop here").claims) == 3


def test_links_keep_their_place():
    text = "See [the notice](https://example.org/a_(b)) or https://example.org/c."
    links = parse_report(text).blocks[0].links
    assert [text[slice(*span)] for _, span in links] == ["https://example.org/a_(b)", "https://example.org/c"]


@pytest.mark.parametrize("junk", ['<a x="' * 50_000, "&# ;" * 50_000, "<![odd]>"], ids=["tag", "reference", "section"])
def test_a_malformed_page_is_read_to_its_end(junk):
    assert parse_report(f"<html><p>Start.</p>{junk} last words").claims[-1].text.endswith("last words")


def test_deep_nesting_is_refused_by_name():
    with pytest.raises(GateError, match="nested"):
        parse_report("[" * 5000 + "]" * 5000)


PIECES = st.sampled_from(
    [*"#*_`|[]()<>{}\"\\&;:.,-+$%/ \n\r\t09٣²İß", "May ", "1,234", "12:30", "<td>", "<tr>", "</table>", "<li>", "<th>",
     "&#x", "```", "|---|", "one ", "hundred ", "in ", "half ", "31/2/2026", "http://", "pm",
     "+99:00", "<![", "<p>", "bn", "0"]
)  # fmt: skip


@given(st.lists(PIECES, max_size=60).map("".join) | st.text(max_size=80), st.sampled_from(["md", "txt", "json"]))
def test_any_text_is_read_and_every_span_lies_in_the_file(text, ending):
    text = json.dumps({"note": text}) if ending == "json" else text
    for claim in parse_report(text, f"report.{ending}").claims:
        for start, end in [
            claim.span,
            *(claim.locate(part.start, part.end) for part in (*claim.figures, *claim.dates)),
        ]:
            assert 0 <= start < end <= len(text)


@given(st.lists(st.text("abcxyzжя漢字", min_size=2, max_size=8), min_size=1, max_size=20), st.data())
def test_no_word_is_dropped(found, data):
    joins = st.sampled_from([" ", ". ", "\n", "\n\n", "\n- ", "\n# ", "\n> ", "。", " **", "** ", "   "])
    text = "".join(word + data.draw(joins) for word in found)
    read = " ".join(f"{claim.label} {claim.text}" for claim in parse_report(text).claims)
    assert all(word in read for word in found)
