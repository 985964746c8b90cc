import textwrap

import pytest
from source_files import iso, one, read, table, texts

PROSE = (
    "The harbour board voted on Monday to dredge the north channel to a depth of 14 metres. Chair Ana Voss said that "
    "the long-delayed work would cost $12.5 million. It starts in May and should end before the winter storms."
)


@pytest.mark.parametrize("width", [55, 60, 66, 72, 80, 100])
def test_wrapped_lines_read_like_one_paragraph(width):
    assert texts(one("n.txt", textwrap.fill(PROSE, width))) == texts(one("n.txt", PROSE))


def test_each_sentence_is_placed_on_the_line_where_it_starts():
    assert [p.place for p in one("n.txt", "\n" + textwrap.fill(PROSE, 72)).passages] == ["line 2", "line 3", "line 4"]


def test_lists_and_fields_stay_apart_and_lose_their_marks():
    found = one("n.md", "# Plan\n- **buy** [rope](https://shop.example/rope)\n- sell oars\n\nOwner: Pat\nDue: soon\n")
    assert texts(found) == ["Plan", "buy rope", "sell oars", "Owner: Pat", "Due: soon"]
    assert found.links == ["https://shop.example/rope"]


@pytest.mark.parametrize(
    ("head", "published"),
    [
        ("FOR IMMEDIATE RELEASE\nMarch 10, 2026, 4:05 p.m. ET", "2026-03-10T16:05:00-04:00"),
        ("OSLO, March 10, 2026 /Newswire/ -- The mill said that it would close its second line.", "2026-03-10"),
        ("Leeds, 10 March 2026 – The mill said that it would close its second line.", "2026-03-10"),
        ("Mill shuts\nBy Ana Voss | Published on Tuesday, 10 March 2026", "2026-03-10"),
        ("Investor update, 10 March 2026", "2026-03-10"),
        ("Date: 2026-03-10", "2026-03-10"),
        ("Updated 11 March 2026\nPublished 10 March 2026", "2026-03-10"),
        ("Quarter ended March 10, 2026", None),
        ("Deadline: 10 March 2026", None),
        ("Retrieved 10 March 2026", None),
        ("The mill closed on March 10, 2026.", None),
        ("On March 10, 2026, the mill closed its second line after a fire.", None),
    ],
)
def test_a_dateline_dates_the_text_and_a_mentioned_date_does_not(head, published):
    found = one("n.txt", f"{head}\n\n{PROSE}\n")
    assert (iso(found.published), found.kind) == (published, "article" if published else "text")


def test_a_date_at_the_foot_counts_where_it_says_so():
    assert iso(one("n.txt", f"{PROSE}\n\n" * 9 + "Published 10 March 2026").published) == "2026-03-10"


def test_front_matter():
    found = one("n.md", "---\ntitle: Mill shuts\nsource: https://n.example/a\ndate: 2026-03-10\n---\nIt is so.\n")
    assert (found.title, found.url, iso(found.published)) == ("Mill shuts", "https://n.example/a", "2026-03-10")
    assert found.passages[1].place == "line 6"


def test_clippings_in_one_file_each_keep_their_date():
    found = read("c.md", "## Mill shuts\n10 March 2026\n\nIt is so.\n\n## Mill opens\n2 May 2019\n\nIt was so.\n")
    assert [(d.title, iso(d.published)) for d in found] == [("Mill shuts", "2026-03-10"), ("Mill opens", "2019-05-02")]
    assert found[1].passages[-1].place == "line 9"


@pytest.mark.parametrize(
    "content",
    [
        "In thousands\n\n| | Q2 | Q1 |\n|---|--:|--:|\n| Net sales | **$1,200** | 900 |\n| Loss | (5) | (7) |\n",
        "In thousands\n\n             Q2     Q1\n-----------------\nNet sales  $1,200    900\nLoss       (5)    (7)\n",
    ],
)
def test_tables_in_text(content):
    found = table("n.md", content)
    assert (found.title, found.columns) == ("In thousands", ["", "Q2", "Q1"])
    assert found.rows == [["Net sales", "$1,200", "900"], ["Loss", "(5)", "(7)"]]


def test_two_spaces_after_a_full_stop_make_no_table():
    assert not one("n.txt", "It rained.  We stayed in.\nIt cleared.  We left.\n").tables


def test_a_log_is_as_new_as_its_newest_line():
    [log] = read("gate.txt", "GATE LOG\n[13/03/2026, 9:42 am] Opened.\n[14/03/2026, 4:05 pm] Shut for repairs.\n")
    assert str(log.published) == "2026-03-14 16:05:00"
