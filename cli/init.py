"""`qualitygate init`."""

import sys
from pathlib import Path
from typing import Literal

Notices = Literal["none", "counts", "highlights", "page"]


def command(
    *, config: Path | None = None, timezone: str | None = None, notify: Notices | None = None, judge: str | None = None
) -> int:
    """Write a commented configuration, with example rules, to start from.

    Parameters
    ----------
    config
        Where to write it. The default is qualitygate.toml in the results folder.
    timezone
        An IANA name. The default is this machine's.
    notify
        What the morning's notice holds. The default is to ask, or none where there is no terminal.
    judge
        The judge of every agent, as `check` takes it. The default is to ask, or auto where there is no terminal.
    """
    from qualitygate.agents.starter import write_starter
    from qualitygate.files import home
    from qualitygate.settings.base import local_zone
    from qualitygate.settings.config import CONFIG_NAME

    path = (config or home() / CONFIG_NAME).expanduser().absolute()
    can_ask = sys.stdin.isatty() and not path.exists()
    judge, base_url = _ask_about_the_judge() if can_ask and not judge else (judge or "auto", None)
    notify = notify or (_ask_about_notices() if can_ask else "none")
    written = write_starter(path, timezone or local_zone(), None if notify == "none" else notify, judge, base_url)
    option = f" --config {written.path}" if config else ""
    print(f"Wrote {written.path}, with rules in {written.resolve('rules')}.\n\nNext:")
    print(f"  1. Put files in the folders under {written.resolve('sources')}, or list your own sources.")
    print("     Remove any agent that you do not want.")
    if notify != "none":
        example = "mailtos://user:password@example.com" if notify == "page" else "ntfys://ntfy.sh/your-topic"
        print(f"     Set NOTICE_URL to where the notice should go, such as {example}.")
    print(f"  2. qualitygate doctor{option}\n  3. qualitygate run --all{option}\n  4. qualitygate up{option}")
    return 0


def _ask_about_the_judge() -> tuple[str, str | None]:
    """Its name, and its server's address where it needs one."""
    from rich.prompt import Prompt

    from qualitygate.agents.starter.judges import offers, ollama_address
    from qualitygate.cli.talk import say
    from qualitygate.judges.local import unavailable

    found = offers()
    print("Which judge should read the reports for meaning?")
    for offer in found:
        say([f"  {offer.judge} ({offer.found})", f"      Sends    {offer.sends}"])
        say([f"      Catches  {offer.catches}", f"      Costs    {offer.costs}"])
    if reason := unavailable():
        print(f"Note: {reason}.")
    names = [offer.judge for offer in found]
    try:
        chosen = Prompt.ask("Judge", choices=names, default=names[0], case_sensitive=False)
    except EOFError:
        chosen = names[0]
    return chosen, ollama_address() if chosen.startswith("openai:") else None


def _ask_about_notices() -> Notices:
    from rich.prompt import Prompt

    from qualitygate.agents.starter.notices import WHAT_IS_SENT

    choices: dict[str, Notices] = {"none": "none", **{name: name for name in WHAT_IS_SENT}}
    print("What should be sent to you each morning?\n  none        Nothing. You read the dashboard on this machine.")
    for name, words in WHAT_IS_SENT.items():
        print(f"  {name:<11} {words}")
    try:
        return choices[Prompt.ask("Send", choices=list(choices), default="none", case_sensitive=False)]
    except EOFError:
        return "none"
