"""A report as the agent wrote it, with marks at its faults and claims."""

from qualitygate.dashboard.report.canvas import Canvas, Mark
from qualitygate.dashboard.report.html import draw_html
from qualitygate.dashboard.report.json import draw_json
from qualitygate.dashboard.report.markdown import draw_markdown
from qualitygate.dashboard.report.plain import draw_plain_text
from qualitygate.errors import GateError
from qualitygate.text.formats import format_of, is_plain_text

__all__ = ["Canvas", "Mark", "draw_report"]


def draw_report(text: str, name: str, marks: list[Mark], room: int, places: dict[int, str] | None = None) -> Canvas:
    canvas = Canvas(marks, room, places)
    try:
        form = format_of(text, name)
        if form == "json":
            draw_json(canvas, text)
        elif form == "html":
            draw_html(canvas, text)
        else:
            draw = draw_plain_text if is_plain_text(name) else draw_markdown
            draw(canvas, text[:room])
            canvas.is_cut |= len(text) > room
    except (GateError, RecursionError):
        # Nested past the limit. The verdict says so, and the reader can still see what came.
        canvas = Canvas(marks, room)
        canvas.open("pre")
        canvas.text(text, 0)
    return canvas
