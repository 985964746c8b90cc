"""PDF files that have a text layer."""

import re
import threading

import pypdfium2

from qualitygate.errors import GateError
from qualitygate.limits import MAX_PDF_PAGES
from qualitygate.sources.file import File
from qualitygate.sources.model import Document
from qualitygate.sources.passages import add_lines
from qualitygate.sources.plain import read_head

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_GAP = re.compile(r"(?<=\S) +(?=\S)")
_INDENT_POINTS = 60


def read_pdf(file: File) -> list[Document]:
    pages, scans = _pages(file.data)
    if not any(page.strip() for page in pages):
        raise GateError("it is a scanned PDF, with no text layer to read")
    document = Document("text", file.source, unread=[f"page {number}: a scan, with no text layer" for number in scans])
    for number, page in enumerate(pages, 1):
        add_lines(document, page.splitlines(), f"page {number}")
    read_head(document, next(page for page in pages if page.strip()).splitlines())
    return [document]


def _pages(data: bytes) -> tuple[list[str], list[int]]:
    """Each page's text, and the numbers of the pages that hold only a picture."""
    pages, scans = [], []
    with _ONE_AT_A_TIME:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            locked = "password" in str(error).lower()
            raise GateError("it is a PDF that needs a password" if locked else "it is not a whole PDF") from None
        try:
            if len(pdf) > MAX_PDF_PAGES:
                raise GateError(f"it is over the limit of {MAX_PDF_PAGES:,} pages")
            for number, page in enumerate(pdf, 1):
                text = _laid_out(page.get_textpage())
                if not text.strip() and any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(number)
                pages.append(text)
                page.close()
        except pypdfium2.PdfiumError:
            raise GateError("it is a damaged PDF") from None
        finally:
            pdf.close()
    return pages, scans


def _laid_out(page: pypdfium2.PdfTextPage) -> str:
    """The library puts one space between columns, as between words. Wide gaps become tabs, so that tables show."""
    text: str = page.get_text_range()
    characters = list(text)
    if len(text) == page.count_chars():
        lines = [line.span() for line in re.finditer(r"\S[^\r\n]*", text)]
        margin = min((page.get_charbox(start)[0] for start, _ in lines), default=0)
        for start, end in lines:
            for gap in _GAP.finditer(text, start, end):
                _, bottom, right, top = page.get_charbox(gap.start() - 1, loose=True)
                if page.get_charbox(gap.end(), loose=True)[0] - right > top - bottom:
                    characters[gap.start()] = "\t"
            if "\t" in characters[start:end] and page.get_charbox(start)[0] - margin > _INDENT_POINTS:
                characters[start] = "    " + characters[start]
    return "".join(characters).replace("\ufffe", "")  # a hyphen at a line's end
