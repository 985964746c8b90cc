"""Runs in which the local model is missing or is not needed."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import NOW, check, run, write

import qualitygate

SOURCE = "The library lent 4,200 books in February. Its roof is being mended."
REPORT = "The library lent 5,200 books in February.\n\nBuilders are at work on top of the building.\n"


@pytest.fixture
def refusing_hub():
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.headers)
            self.send_error(503)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_without_the_hub_the_run_goes_on_and_says_why(tmp_path, refusing_hub):
    write(tmp_path, {"report.md": REPORT, "source.txt": SOURCE})
    hub = {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{refusing_hub.server_port}"}
    arguments = ["check", "report.md", "--source", "source.txt", "--judge", "local", "--now", NOW, "--json"]
    done = run(*arguments, cwd=tmp_path, env=os.environ | hub | {"HF_TOKEN": "hf_private"})
    factcheck = json.loads(done.stdout)["factcheck"]
    assert "could not be downloaded" in factcheck["judge_error"]
    assert len(factcheck["unsupported_claims"]) == 1
    [request] = refusing_hub.asked
    assert "Authorization" not in request


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "has no tokenizer.json"), ({"w/tokenizer.json": "{}", "w/model.safetensors": "other"}, "is damaged, or")],
)
def test_a_folder_without_the_right_files_is_named(tmp_path, files, cause):
    config = 'judge = { name = "local", weights = "w" }'
    write(tmp_path, {"report.md": "Builders are on the roof.", "source.txt": SOURCE, "q.toml": config} | files)
    verdict = qualitygate.check(tmp_path / "report.md", tmp_path / "source.txt", config=tmp_path / "q.toml", now=NOW)
    assert cause in verdict.judge.error
    assert str(tmp_path / "w") in verdict.judge.error
    assert verdict.badge == "yellow"


def test_a_report_in_another_language_is_left_unconfirmed_and_says_so(tmp_path):
    report = "Das Dach der Bibliothek wird nicht repariert, und die Ausleihe ist geschlossen."
    verdict = check(tmp_path, report, {"a.txt": SOURCE}, judge="local", only=["factcheck"])
    assert (verdict.badge, verdict.coverage.unconfirmed) == ("yellow", 1)
    assert any("only English" in gap for gap in verdict.gaps)
