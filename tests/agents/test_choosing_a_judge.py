import os
import pty
import subprocess

import pytest
from loopback_model import ModelServer
from support import COMMAND, run, write

from qualitygate.agents.starter.judges import offers, ollama_address
from qualitygate.judges import local
from qualitygate.settings.config import load_config


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("OLLAMA_HOST", raising=False)


def judges():
    config = load_config()
    return {name: config.check_settings(name).judge for name in config.agents}


def answering(keys):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, keys)
    init = subprocess.run(
        [*COMMAND, "init", "--notify", "none"], stdin=terminal, capture_output=True, text=True, check=True
    )
    os.close(keyboard), os.close(terminal)
    return init.stdout


def test_init_offers_what_the_machine_has_and_writes_the_choice_for_every_agent(tmp_path, monkeypatch):
    write(tmp_path, {"bin/claude": ""})
    (tmp_path / "bin" / "claude").chmod(0o700)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "never-shown")
    with ModelServer("") as ollama:
        ollama.about["/v1/models"] = {"data": [{"id": name} for name in ("wren:8b", "big:cloud", "tiny-embed")]}
        monkeypatch.setenv("OLLAMA_HOST", ollama.url.removeprefix("http://"))
        said = answering(b"openai:wren:8b\n")
    assert "[auto/local/none/claude/claude-cli/openai:wren:8b]" in said
    assert "found ANTHROPIC_AUTH_TOKEN" in said and "never-shown" not in said
    assert said.count("Sends") == said.count("Catches") == said.count("Costs") == 6
    assert {(each.name, each.model, each.base_url) for each in judges().values()} == {
        ("openai", "wren:8b", f"{ollama.url}/v1")
    }


def test_the_default_answer_keeps_mail_and_holdings_here(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    answering(b"\n")
    assert {name: each.name for name, each in judges().items()} == {
        "research": "auto",
        "financial": "local",
        "email": "local",
    }


def test_the_judge_can_be_named_without_a_terminal(home):
    assert run("init", "--judge", "cloud").returncode == 2 and not home.exists()
    assert run("init", "--judge", "claude", "--notify", "counts").returncode == 0
    assert {each.name for each in judges().values()} == {"claude"}


def test_a_machine_without_onnxruntime_is_not_offered_the_local_judge(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    assert [offer.judge for offer in offers()] == ["none", "claude"]


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        ("[::1]:80", "http://[::1]:80/v1"),
        ("https://a.example/", "https://a.example/v1"),
    ],
)
def test_ollamas_own_variable_is_read_as_ollama_reads_it(monkeypatch, host, address):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama_address() == address
