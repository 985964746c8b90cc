import pytest
from source_files import iso, one, read, table, texts

from qualitygate.errors import GateError
from qualitygate.sources.dating import row_stamps

CLEAN = "Symbol,Name,Price\nAAX,Café Aax,12.50\nBBY,Bexby,7.25\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("AAX", '="AAX"'),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("é A", "e\u0301\xa0A").replace("Bexby", "<b>Bexby</b>").replace("7.25", "７．２５"),
        CLEAN.replace("BBY", "\x1b[32mBBY\x1b[0m").replace("12.50", "1.250E+01"),
        "Details,,Values\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My holdings,,\n,,\n" + CLEAN,
        "Holdings, personal account\n" + CLEAN,
        "Account:,1234\nOwner:,Pat\n\n" + CLEAN + "\nPrices are delayed, and not advice.\n".replace(",", ""),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("BBY", "Symbol,Name,Price\nBBY"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content):
    found = table("h.csv", content)
    assert found.columns == ["Symbol", "Name", "Price"]
    assert found.rows == [["AAX", "Café Aax", "12.50"], ["BBY", "Bexby", "7.25"]]
    assert not found.decimal_comma


def test_rows_know_their_lines():
    assert table("h.csv", 'Title\n\nA,B\n"two\nlines",1\nx,2\n').places == ["line 4", "line 6"]


def test_decimal_commas_and_a_time_column():
    found = one("d.csv", "Titel;Kurs;Datum;Zeit\nAax;1.052,50;02.03.2026;17:35\nSumme;1.052,50;;\n")
    assert found.tables[0].decimal_comma
    assert found.tables[0].rows[-1][0] == "Summe"
    assert iso(found.published) == "2026-03-02T17:35:00"


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (
            ",,Year to June,\n,2026,2025,2024\n,,(in millions),\nSales,9,8,7\n",
            ["Year to June 2026", "Year to June 2025"],
        ),
        (",North,,South,\nItem,2026,2025,2026,2025\nSales,9,8,7,6\n", ["North 2026", "North 2025"]),
        ("Price,Close,Close\nTicker,AAX,BBY\nDate,,\n2026-03-10,1.5,2.5\n", ["Close AAX", "Close BBY"]),
        ("Symbol,Qty,Cost\nAAX,2000,1999\nBBY,35,12\n", ["Qty", "Cost"]),
        ("Symbol,Qty,Cost\nAAX,n/a,n/a\nBBY,35,12\n", ["Qty", "Cost"]),
        (",2026,2025\nAssets:,,\nCash,5,4\n", ["2026", "2025"]),
        ("2026-03-09,1.5,7\n2026-03-10,1.6,8\n", ["", ""]),
    ],
)
def test_headers(content, columns):
    assert table("t.csv", content).columns[1:3] == columns


def test_a_note_of_units_goes_to_the_title():
    assert table("t.csv", ",2026,2025\n,(in millions),\nSales,9,8\n").title == "(in millions)"


def test_several_tables_in_one_file():
    found = one("t.csv", "Holdings\nSymbol,Shares\nAAX,5\nBBY,6\n\nTrades\nDay,Symbol,Paid\n2026-01-05,AAX,50.10\n")
    assert [(t.title, len(t.rows)) for t in found.tables] == [("Holdings", 2), ("Trades", 1)]


def test_a_statement_whose_rows_name_their_section():
    found = one(
        "s.csv",
        "Statement,Header,Field Name,Field Value\nStatement,Data,Title,Activity\n"
        'Statement,Data,Period,"March 10, 2026"\n'
        "Open Positions,Header,Symbol,Quantity\nOpen Positions,Data,AAX,5\nOpen Positions,Total,,5\n",
    )
    assert (found.tables[1].title, found.tables[1].columns) == ("Open Positions", ["Symbol", "Quantity"])
    assert found.tables[1].rows == [["AAX", "5"], ["Total", "5"]]
    assert iso(found.published) == "2026-03-10"


@pytest.mark.parametrize(
    ("content", "published"),
    [
        ("Date,Close,fetched_at\n2026-03-06,1.5,2026-03-11\n2026-03-05,1.4,2026-03-11\n", "2026-03-06"),
        ("Symbol,Price,Purchase Date,Ex-Dividend Date\nAAX,1.5,2020-01-02,2026-04-01\n", None),
        ("Symbol,Volume\nAAX,1773172800\n", None),
        ("Holdings as of 10 March 2026\nSymbol,Price\nAAX,1.5\n", "2026-03-10"),
        ("Sheet created at 11 March 2026\nSymbol,Price\nAAX,1.5\n", None),
        ("SYMBOL,SERIES,DATE1\nAAX,EQ,10-Mar-2026\n", "2026-03-10"),
        ("Exported 11 March 2026\nSymbol,Price\nAAX,1.5\n", None),
        ("As of 11 March 2026\nSymbol,Price,Date\nAAX,1.5,2026-03-06\n", "2026-03-06"),
        ("Symbol,Price\nAAX,1.5\nBBY,2.5\n\nPrices as of 10 March 2026\n", "2026-03-10"),
        ("Symbol,2026-03-09,2026-03-10\nAAX,1.5,1.6\n", "2026-03-10"),
        (",Close\n2026-03-10 00:00:00+09:00,15\n", "2026-03-10T00:00:00+09:00"),
        ("Date,Close\n46091,1.5\n", "2026-03-10"),
        ("Date,Price\n10/03/2026,£1.50\n", "2026-03-10"),
        ("Date,Price\n03/10/2026,$1.50\n", "2026-03-10"),
    ],
)
def test_the_time_is_that_of_the_newest_record(content, published):
    found = one("p.csv", content)
    assert (iso(found.published), found.published_day_first) == (published, None)


def test_a_download_time_is_kept_apart():
    found = one("p.csv", 'Symbol,Price\nAAX,1.5\nBBY,2.5\n\n"Date downloaded 03/11/2026 5:40 AM ET"\n')
    assert (found.published, iso(found.downloaded)) == (None, "2026-03-11T05:40:00-04:00")


def test_a_date_that_could_be_either_gives_both_readings():
    found = one("p.csv", "Date,Price\n03/10/2026,1.5\n")
    assert (iso(found.published), iso(found.published_day_first)) == ("2026-03-10", "2026-10-03")
    assert iso(row_stamps(found.tables[0], day_first=True)[0]) == "2026-10-03"


def test_a_table_is_recognised_in_a_text_file_and_prose_is_not():
    assert table("p.txt", "<DATE>,<CLOSE>\n20260309,1.5\n20260310,1.6\n").columns == ["<DATE>", "<CLOSE>"]
    assert texts(one("n.txt", "Sales rose to 1,200 units.\nCosts fell, as hoped.\n"))[0] == "Sales rose to 1,200 units."


def test_rows_of_mail_are_messages():
    (found,) = read(
        "m.csv", 'Subject,Body,From: (Name),From: (Address),Date\nRent,"Due.\nPay.",Pat,P@x.example,2026-03-10\n'
    )
    assert (found.kind, found.author, found.sender) == ("message", "Pat", "p@x.example")
    assert texts(found) == ["Rent", "Due.", "Pay."]


def test_an_open_quotation_mark_is_named():
    with pytest.raises(GateError, match="never closed"):
        read("p.csv", 'A,B\n"x,1\ny,2\n')


def test_a_stray_nul_is_named_by_its_line():
    with pytest.raises(GateError, match="NUL character on line 2"):
        read("a.tsv", "name\tqty\nBolt\0\t4\n")
