"""The package as users install it, run outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import write

ROOT = Path(__file__).parent.parent
PACKAGED = ["quality", "agents", "checks", "cli", "dashboard", "flows", "learning", "prompts"]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_has_every_file_and_checks_a_report(tmp_path, origin):
    copy, site = tmp_path / "copy", tmp_path / "site"
    for name in PACKAGED:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    files = {path.relative_to(copy).as_posix() for name in PACKAGED for path in (copy / name).rglob("*.*")}
    uv = shutil.which("uv") or os.environ.get("UV") or pytest.skip("needs uv")
    if origin == "wheel":
        subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, copy], check=True)
        package = str(next(tmp_path.glob("*.whl")))
    else:
        git = [
            shutil.which("git") or pytest.skip("needs git"),
            "-C",
            copy,
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
        ]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "copy"]):
            subprocess.run([*git, *step], check=True)
        package = f"git+{copy.as_uri()}"
    install = [uv, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", site, package]
    subprocess.run(install, check=True, cwd=tmp_path)

    assert [name for name in files if not (site / "qualitygate" / name.removeprefix("quality/")).exists()] == []
    assert sorted(path.name for path in site.iterdir() if "." not in path.name) == ["bin", "qualitygate"]
    write(
        tmp_path,
        {"work/report.md": "The ferry carried 5,300 riders.", "work/note.txt": "The ferry carried 4,100 riders."},
    )
    # Without `site`, nothing leads back to the checkout.
    command = [
        sys.executable,
        "-S",
        site / "bin/qualitygate",
        "check",
        "report.md",
        "--source",
        "note.txt",
        "--judge",
        "none",
    ]
    paths = {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    done = subprocess.run(command, cwd=tmp_path / "work", env=os.environ | paths, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "4,100, not 5,300" in done.stdout
