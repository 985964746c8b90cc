"""The board as one HTML file that needs nothing else."""

import hashlib
import re
import shlex
from base64 import b64encode
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from qualitygate.dashboard import wording
from qualitygate.dashboard.board import Board
from qualitygate.dashboard.change_wording import SUBJECTS, change_in_words
from qualitygate.dashboard.chart import chart_columns
from qualitygate.dashboard.history import Standing
from qualitygate.dashboard.proofs import advice_on_unconfirmed
from qualitygate.dashboard.view import WHOLE, Detail, SectionView, account_of, check_title
from qualitygate.settings.config import CONFIG_NAME, Config
from qualitygate.store import Store

# With the frame around them, the page stays under a megabyte.
_ROOM_FOR_SECTIONS = 820_000
_DETAILS = (
    Detail(400_000, 200),
    Detail(60_000, 30, False, 600),
    Detail(15_000, 8, False, 600),
    Detail(2_000, 2, False, 200),
)
_ASSETS = {"style": ("page.css",), "script": ("page.js", "sheet.js", "live.js")}
# These would show a confirmed 388 as 883.
_REVERSALS = re.compile("[\u202d\u202e]")


def render_page(board: Board, store: Store, *, live: bool = False) -> str:
    """`live` gives the served page, with its buttons. The file shows the commands that do the same."""
    shared = _shared(board.config, board.now, store, live, root="")
    levels = [0] * len(board.sections)
    drawn = [_section(board, number, _DETAILS[0], shared) for number in range(len(levels))]
    sizes = [len(html.encode(errors="replace")) for _, html in drawn]
    while sum(sizes) > _ROOM_FOR_SECTIONS:
        can_shrink = [number for number, level in enumerate(levels) if level + 1 < len(_DETAILS)]
        if not can_shrink:
            break
        for number in sorted(can_shrink, key=lambda number: -sizes[number])[: len(can_shrink) // 10 + 1]:
            levels[number] += 1
            drawn[number] = _section(board, number, _DETAILS[levels[number]], shared)
            sizes[number] = len(drawn[number][1].encode(errors="replace"))
    return _render("morning.html", shared, board=board, drawn=drawn, columns=chart_columns(board.stats))


def render_run(board: Board, store: Store, *, live: bool = False) -> str:
    """One run in full, for a page at `runs/AGENT/RUN/`."""
    shared = _shared(board.config, board.now, store, live, root="../../../" if live else "")
    view, html = _section(board, 0, WHOLE, shared | {"is_past": True})
    return _render("run.html", shared, view=view, section_html=html)


def render_runs(agent: str, runs: list[Standing], config: Config, store: Store) -> str:
    """The list of an agent's runs, for the served page at `runs/AGENT/`."""
    shared = _shared(config, datetime.now(config.zone), store, live=True, root="../../")
    return _render("runs.html", shared, agent=agent, runs=runs)


def render_problem(message: str, home: str) -> str:
    """What a browser gets in place of a page. It needs no configuration, since that may be the problem."""
    return _render("problem.html", {"live": False}, message=message, home=home)


def page_style() -> str:
    return _asset(_ASSETS["style"])


def content_policy(*style_and_script: str) -> str:
    """Only the page's own style and script run, and nothing is loaded. This holds even if some escaping fails."""
    texts = style_and_script or map(_asset, _ASSETS.values())
    style, script = (b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in texts)
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _section(board: Board, number: int, detail: Detail, shared: dict[str, Any]) -> tuple[SectionView, Markup]:
    section = board.sections[number]
    # Named after the agent, so that what is open stays open when the live page reorders itself.
    anchor = "a" + hashlib.sha256(section.agent.encode(errors="replace")).hexdigest()[:6]

    def draw() -> tuple[SectionView, Markup]:
        view, template = SectionView(section, anchor, detail), _templates().get_template("section.html")
        return view, Markup(template.render(shared, view=view, section=section))

    with section.containing_damage():
        return draw()
    section.record, section.report = None, ""
    return draw()


def _shared(config: Config, now: datetime, store: Store, live: bool, root: str) -> dict[str, Any]:
    is_usual_folder = store.folder == Path("~/quality").expanduser()
    program = "qualitygate" if is_usual_folder else f"QUALITYGATE_HOME={shlex.quote(str(store.folder))} qualitygate"
    flags = () if config.path == store.folder / CONFIG_NAME else ("--config", str(config.path))
    return {
        "now": now,
        "live": live,
        "root": root,
        "is_past": False,
        "command": lambda *words: f"{program} {shlex.join([*words, *flags])}",
        "moment": lambda time: wording.moment(time, now),
        "runs_of": lambda agent: f"{root}runs/{quote(agent, errors='replace')}/",
    }


def _render(template: str, shared: dict[str, Any], **values: Any) -> str:
    assets = {key: Markup(_asset(names)) for key, names in _ASSETS.items()}
    page = _templates().get_template(template).render(shared | assets | values, policy=content_policy())
    return _REVERSALS.sub("", page).encode(errors="replace").decode()


def _with_code(message: str) -> Markup:
    """The gate's messages put commands and keys between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


@cache
def _asset(names: tuple[str, ...]) -> str:
    return "\n".join(files(__package__).joinpath("assets", name).read_text(encoding="utf-8") for name in names)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Most processes render once, and optimising costs more than it saves them.
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.globals |= {"count": wording.count, "age": wording.age, "percent": wording.percent}
    templates.filters |= {"sentence": wording.sentence, "with_code": _with_code}
    templates.globals |= {each.__name__: each for each in (account_of, advice_on_unconfirmed, change_in_words)}
    templates.filters |= {"check_title": check_title, "subject": lambda subject: SUBJECTS.get(subject, subject)}
    return templates
