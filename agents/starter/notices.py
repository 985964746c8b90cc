"""The starter's `[notify]` table, and what each choice in it sends where."""

from qualitygate.settings.config import NoticeContent

WHAT_IS_SENT: dict[NoticeContent, str] = {
    "counts": "Agents' names, badges and counts, when one is red. No text of a report leaves this machine.",
    "highlights": "Also the words of P0 items, alerts and findings, to the services that you list, which see them.",
    "page": "Every report in full, with its faults marked, through your mail server. Other services get highlights.",
}


def notify_table(content: NoticeContent | None) -> str:
    """Commented out where nothing is to be sent."""
    # Whoever has the whole morning mailed wants it on a quiet day too.
    on = "always" if content == "page" else "red"
    table = [
        "[notify]",
        'urls = ["${NOTICE_URL}"]  # any apprise address, such as ntfys://ntfy.sh/your-topic or mailtos://...',
        f'content = "{content or "counts"}"',
        f'on = "{on}"  # "red", "yellow" or "always"; except with "counts", a P0 or an alert is also reason to send',
    ]
    lines = [
        "# One notice a morning. `content` decides what it holds:",
        *(f"#   {name:<11} {words}" for name, words in WHAT_IS_SENT.items()),
        *(line if content else f"# {line}" for line in table),
        '# heartbeat = "${HEARTBEAT_URL}"  # called every morning, so that a service can tell you when it is not',
    ]
    return "\n".join(lines) + "\n"
