"""A report as the page draws it, changed for mail, where nothing can be tapped open or scrolled sideways."""

from dataclasses import dataclass

from lxml.html import HtmlElement, builder, fragment_fromstring, tostring

from qualitygate.dashboard.delivery.quoting import visible
from qualitygate.dashboard.report import Mark, draw_report
from qualitygate.verdict import Span

_COLUMNS_ON_A_PHONE = 4


@dataclass(frozen=True)
class Note:
    """A place to mark, and the words to put after it."""

    span: Span
    colour: str
    words: str


def report_for_mail(text: str, name: str, notes: list[Note], room: int) -> tuple[str, bool]:
    """The HTML, and whether it was cut short."""
    # The shortest on top, so that a wrong figure shows inside a flagged sentence.
    notes = sorted(notes, key=lambda note: (note.span[0] - note.span[1], note.colour == "red"))
    marks = [Mark(note.span, note.colour, str(number)) for number, note in enumerate(notes)]
    canvas = draw_report(text, name, marks, room)
    if not (drawn := visible(canvas.finish()).strip()):
        return "", canvas.is_cut
    report = fragment_fromstring(drawn, create_parent="div")
    _write_notes(report, notes)
    for table in reversed(report.findall(".//table")):
        _stack_if_wide(table)
    return tostring(report, encoding="unicode"), canvas.is_cut


def _write_notes(report: HtmlElement, notes: list[Note]) -> None:
    last_pieces = {}
    for piece in report.xpath(".//*[@data-proof]"):
        number = int(piece.get("data-proof"))
        piece.tag = "span"  # Outlook does not know <mark>.
        piece.attrib.clear()
        piece.set("class", f"marked {notes[number].colour}")
        last_pieces[number] = piece
    for number, piece in last_pieces.items():
        # In words and brackets, because the mail's text part has no colours.
        words = builder.B(f"[{visible(notes[number].words)}]", builder.CLASS(f"note on-{notes[number].colour}"))
        words.tail, piece.tail = piece.tail, " "
        piece.addnext(words)


def _stack_if_wide(table: HtmlElement) -> None:
    """Each row becomes a paragraph, in which every cell has its column's name."""
    rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
    if len(rows) < 2 or len(rows[0]) <= _COLUMNS_ON_A_PHONE:
        return
    is_a_grid = all(len(row) == len(rows[0]) for row in rows) and not table.xpath(".//*[@colspan or @rowspan]")
    # A fault in the head would lose its mark.
    if not is_a_grid or any(cell.tag != "th" or cell.find_class("marked") for cell in rows[0]):
        return
    names = [cell.text_content().strip() for cell in rows[0]]
    stacked = builder.DIV(*table.findall("caption"))
    for caption in stacked:
        caption.tag = "p"
    for row in rows[1:]:
        stacked.append(paragraph := builder.DIV(builder.CLASS("row")))
        cells = [(name, cell) for name, cell in zip(names, row, strict=True) if cell.text_content().strip()]
        for number, (name, cell) in enumerate(cells):
            cell.tag, cell.tail = "span" if number else "b", " · " if number + 1 < len(cells) else ""
            cell.attrib.clear()
            paragraph.extend([builder.SPAN(f"{name}\xa0" if name else "", builder.CLASS("quiet")), cell])
    stacked.tail = table.tail
    table.getparent().replace(table, stacked)
