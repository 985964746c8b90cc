"""Against a real Dovecot."""

import getpass
import grp
import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from mornings import configure, mail, run_agent, stored_bytes, wait_for
from support import write

from qualitygate.agents.live import imap
from qualitygate.children import child
from qualitygate.flows.server import free_port

DOVECOT = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
PASSWORD = 'pä ss"w0rd-of-mail'
pytestmark = pytest.mark.skipif(not (DOVECOT and shutil.which("openssl")), reason="needs dovecot and openssl")

CONFIG = """
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_failure_delay = 0
auth_mechanisms = plain xoauth2
first_valid_uid = 1
mail_location = maildir:{root}/mail
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {login_user}
passdb {{
  driver = passwd-file
  args = {root}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain}
  }}
  inet_listener imaps {{
    port = {secure}
  }}
}}
"""
MESSAGES = {
    "new/1.a": (mail("Warehouse lease", "Please sign the lease for the larger unit."), 1),
    "cur/2.a:2,S": (mail("Long ago", "This one came the day before last.", 40), 40),
    "cur/4.a:2,ST": (mail("Deleted", "This one only waits to be expunged."), 1),
    ".Entw&APw-rfe/cur/3.a:2,": (mail("A draft", "This one lies in another folder.", 60), 60),
}

RULES = {"r.toml": '[[rule]]\nsay = "Leases are P1"\neach = "message"\nwhen = "\'lease\' in subject"\nthen = "P1"'}


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture(scope="module")
def dovecot():
    with tempfile.TemporaryDirectory() as folder:
        root, is_root = Path(folder), os.geteuid() == 0
        user = "dovecot" if is_root else getpass.getuser()
        names = {"user": user, "group": grp.getgrgid(pwd.getpwnam(user).pw_gid).gr_name}
        ports = {"plain": free_port(), "secure": free_port()}
        config = CONFIG.format(root=root, login_user="dovenull" if is_root else user, **names, **ports)
        users = f"me:{{PLAIN}}{PASSWORD}\nplain:{{PLAIN}}ascii-password\n"
        write(root, {"dovecot.conf": config, "users": users} | {f"mail/{n}": text for n, (text, _) in MESSAGES.items()})
        for name, (_, hours) in MESSAGES.items():
            os.utime(root / "mail" / name, (time.time() - hours * 3600,) * 2)  # the time of arrival
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=test"
        subprocess.run(
            [*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=root, check=True, capture_output=True
        )
        root.chmod(0o755)
        for path in [root / "mail", *(root / "mail").rglob("*")]:
            shutil.chown(path, user)
        with child([DOVECOT, "-F", "-c", str(root / "dovecot.conf")], 5):
            wait_for(lambda: listens(ports["secure"]), 30)
            yield SimpleNamespace(root=root, trust=f"ca_file = '{root}/cert.pem'", **ports)


def triage(home, monkeypatch, url, options, password=PASSWORD):
    monkeypatch.setenv("MAIL_PASSWORD", password)
    source = ", ".join(filter(None, [f"url = '{url}'", "password = '${MAIL_PASSWORD}'", options]))
    configure(home, f"[agents.mail]\nkind = 'email'\nrules = 'r.toml'\nsources = [{{ {source} }}]", RULES)
    return run_agent("mail")


@pytest.mark.parametrize(
    ("address", "password"),
    [("imaps://me@127.0.0.1:{secure}/INBOX", PASSWORD), ("imap://plain@127.0.0.1:{plain}", "ascii-password")],
)
def test_the_days_mail_is_read_over_tls_and_left_as_it_was(home, monkeypatch, dovecot, address, password):
    run = triage(home, monkeypatch, address.format(**vars(dovecot)), dovecot.trust, password)
    assert run.verdict().badge == "green"
    assert "Warehouse lease" in run.report().read_text()
    assert "Long ago" not in run.report().read_text()
    assert all((dovecot.root / "mail" / name).exists() for name in MESSAGES)  # a flag or a move would rename it
    assert password.encode() not in stored_bytes(home)


def test_a_live_mailbox_is_as_fresh_as_the_fetch(home, monkeypatch, dovecot):
    url = f"imaps://me@127.0.0.1:{dovecot.secure}/Entwürfe"
    run = triage(home, monkeypatch, url, f"{dovecot.trust}, since = '3d'")
    assert (run.verdict().badge, "A draft" in run.report().read_text()) == ("green", True)
    run = triage(home, monkeypatch, url, dovecot.trust)
    assert (run.verdict().badge, run.report().read_text()) == ("green", "Nothing to report today.\n")


@pytest.mark.parametrize(
    ("address", "is_trusted", "password", "reason"),
    [
        ("imaps://me@127.0.0.1:{secure}", False, PASSWORD, "certificate could not be verified"),
        ("imap://me@127.0.0.1:{plain}", False, PASSWORD, "certificate could not be verified"),
        ("imaps://me@localhost:{secure}", True, PASSWORD, "certificate could not be verified"),
        ("imaps://me@127.0.0.1:{secure}", True, "not-the-password", "refused the user or password"),
        ("imaps://me@127.0.0.1:{secure}/Absent", True, PASSWORD, "no folder Absent"),
    ],
)
def test_a_mailbox_that_cannot_be_read_is_red_with_the_cause(
    home, monkeypatch, dovecot, address, is_trusted, password, reason
):
    run = triage(home, monkeypatch, address.format(**vars(dovecot)), dovecot.trust * is_trusted, password)
    assert reason in run.verdict().failures[0]


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("print(open('token.txt').read())", None),
        ("print('an-expired-token')", "refused the user or token"),
        ("exit(3)", "token_command exited with status 3"),
        ("print('Visit this page to sign in')", "must print the access token"),
    ],
)
def test_a_token_comes_from_the_users_command(home, dovecot, program, reason):
    """Dovecot checks an XOAUTH2 token as it would a password."""
    url, command = f"imaps://plain@127.0.0.1:{dovecot.secure}", json.dumps([sys.executable, "-c", program])
    source = f"{{ url = '{url}', token_command = {command}, {dovecot.trust} }}"
    configure(home, f"[agents.mail]\nkind = 'email'\nsources = [{source}]", {"token.txt": "ascii-password"})
    run = run_agent("mail")
    assert reason in run.verdict().failures[0] if reason else "Warehouse lease" in run.report().read_text()
    assert "method=XOAUTH2" in (dovecot.root / "log").read_text() or reason
    assert b"ascii-password" not in stored_bytes(home / "runs")


def test_microsoft_is_not_sent_a_password_that_it_would_refuse(home, monkeypatch):
    monkeypatch.setattr(imap, "IMAPClient", lambda *_, **__: pytest.fail("it connected"))
    run = triage(home, monkeypatch, "imaps://me@outlook.office365.com", "")
    assert "takes no password, app passwords included" in run.verdict().failures[0]
