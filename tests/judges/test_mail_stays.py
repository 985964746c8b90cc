"""Under `auto`, no way in sends mail to a model off this machine."""

import json

import pytest
from agent_traces import claude_stream
from loopback_model import ModelServer
from support import check, write

from qualitygate.agents.doctor import Doctor
from qualitygate.agents.hook import check_answer
from qualitygate.agents.runner import AgentRun
from qualitygate.agents.secrets import Secrets
from qualitygate.judges import local
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.settings.config import load_config
from qualitygate.store import Store

MAIL = "From: ann@example.com\nDate: Wed, 11 Mar 2026 05:00:00 -0400\nSubject: Lease\n\nThe landlord wants a reply.\n"
REPORT = "The landlord asked for an answer about the flat."


@pytest.fixture
def claude(monkeypatch):
    """Claude has a key. The local judge is as on a machine without onnxruntime."""
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with ModelServer("{}") as server:
        yield server.use(monkeypatch)


@pytest.mark.parametrize(
    ("file", "text", "kind"), [("a.eml", MAIL, "general"), ("a.txt", "The landlord wants a reply.", "email")]
)
def test_a_check_keeps_mail_here_and_says_so(claude, tmp_path, file, text, kind):
    verdict = check(tmp_path, REPORT, {file: text}, judge="auto", kind=kind)
    assert not claude.requests
    assert verdict.judge.name == "local" and "never sends mail" in verdict.basis
    assert "not available on this machine" in verdict.judge.error and verdict.badge != "green"


@pytest.mark.parametrize(
    ("file", "text", "judge"),
    [
        ("a.eml", MAIL, "claude"),
        ("a.txt", "The landlord wants a reply.", "auto"),
        ("a.csv", "from,to,fare\nOban,Mull,9\n", "auto"),
    ],
)
def test_claude_reads_other_text_and_mail_where_it_is_named(claude, tmp_path, home, file, text, judge):
    write(home, {"qualitygate.toml": "judge = { retries = 0 }"})
    verdict = check(tmp_path, REPORT, {file: text}, judge=judge)
    assert claude.requests and not verdict.judge.note


RECORD = {"from": "ann@example.com", "subject": "Lease", "body": "The landlord wants a reply."}
INVITATION = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Lease\nDTSTART:20260312T100000Z\nEND:VEVENT\nEND:VCALENDAR\n"
READ_AS_SOMETHING_ELSE = {
    "shared-inbox.json": json.dumps([RECORD | {"status": "open", "assignee": "Bo"}]),
    "table.md": "| From | Subject |\n|---|---|\n| Ann | Lease |\n| Bo | Rent |\n",
    "grid.json": json.dumps({"values": [list(RECORD), list(RECORD.values())]}),
    "listed.txt": f"Found 1 message:\n\n{MAIL}",
    "chat.json": json.dumps([{"type": "message", "user": "U1", "text": "Lease?", "ts": "1773223200.0001"}]),
    "invitation.eml": MAIL.partition("\n\n")[0] + f"\nContent-Type: text/calendar\n\n{INVITATION}",
    "cut-result.jsonl": claude_stream([("inbox", {}, json.dumps([RECORD] * 2)[:-20])], REPORT),
    "prompt.json": json.dumps([{"role": "system", "content": MAIL}, {"role": "assistant", "content": REPORT}]),
}


@pytest.mark.parametrize("name", READ_AS_SOMETHING_ELSE)
def test_mail_stays_here_whatever_it_is_read_as(claude, tmp_path, name):
    verdict = check(tmp_path, REPORT, {name: READ_AS_SOMETHING_ELSE[name]}, judge="auto")
    assert not claude.requests and "never sends mail" in verdict.basis


def test_a_built_in_agent_the_hook_the_doctor_and_drafting_keep_mail_here(claude, home):
    agents = '[agents.notes]\nsources = ["a.eml"]\n[agents.mail]\nkind = "email"\nsources = ["a.eml"]\n'
    write(home, {"qualitygate.toml": agents, "a.eml": MAIL})
    config = load_config()
    assert AgentRun(config, Store(), "notes").run().verdict().judge.name == "local"
    assert check_answer({"last_assistant_message": REPORT}, "notes", None, None, [], None).judge.name == "local"
    assert any("never sends mail" in each.found for each in Doctor(config, Store(), Secrets()).examine("notes"))
    assert [RuleEditor(config, Store(), name).judge for name in ("notes", "mail")] == [None, None]
    assert not claude.requests
