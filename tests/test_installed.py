"""The package as users get it, and the reference run that it ships."""

import json
import shutil
import subprocess
import sys

import pytest
from support.tiny_run import finish, start, write_profile

from replication._storage.paths import PACKAGE, REFERENCE
from replication.report import markdown
from replication.suite.evidence.store import load
from replication.suite.registry import catalogue
from replication.suite.run_folder import read_report

TOP = PACKAGE.parent
SOURCES = ["LICENSE", "README.md", "pyproject.toml", "claims", "fixtures", "replication"]
README = (TOP / "README.md").read_text("utf-8")


def call(*arguments, cwd):
    subprocess.run(list(map(str, arguments)), cwd=cwd, check=True, capture_output=True)


def install(requirement, folder):
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    call(sys.executable, "-m", "pip", "install", *offline, "-t", "site", requirement, cwd=folder)
    return folder / "site"


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=TOP)
    return install(next(folder.glob("*.whl")), folder)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    folder = tmp_path_factory.mktemp("git")
    call("git", "init", "source", cwd=folder)
    git = "git", "--git-dir", folder / "source" / ".git", "--work-tree", TOP
    call(*git, "add", *SOURCES, cwd=TOP)
    call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=TOP)
    return install(f"git+{(folder / 'source').as_uri()}", folder)


@pytest.fixture(scope="module")
def audited(from_wheel, tmp_path_factory):
    """A bare audit by the installed wheel, in which importing torch or a client is an error."""
    folder = tmp_path_factory.mktemp("audit")
    for name in ("torch", "transformers", "httpx", "huggingface_hub"):
        (folder / f"{name}.py").write_text("raise RuntimeError('blocked')")
    done = finish(start("audit", "--out", "out", cwd=folder, PYTHONPATH=from_wheel))
    assert done.returncode in (0, 1), done.stderr
    return done.stdout, read_report(folder / "out")


@pytest.mark.parametrize("way", ["from_wheel", "from_git"])
def test_it_runs_outside_the_checkout(request, way, tiny, tmp_path):
    site = request.getfixturevalue(way)
    assert [path.parent.name for path in site.glob("*/__init__.py")] == ["replication"]
    geometry = {"corpus": "sample", "encoders": ["mbert", "xlmr-base"], "lines_per_word": 3}
    geometry["languages"] = ["en", "es", "it", "ru"]
    profile = write_profile(tmp_path / "p.toml", tiny, geometry=geometry)
    run = "run", "--profile", profile, "-k", "over-encoder"
    done = finish(start(*run, cwd=tmp_path, PYTHONPATH=site))
    assert done.returncode == 0, done.stderr
    assert read_report(tmp_path / "runs" / "latest").claims[0].parts
    assert list((site / "replication").rglob("*.nbi")), "the checkout's copy ran instead"


def test_the_wheel_audits_the_reference_run_without_torch(audited):
    out, report = audited
    assert "The stored report.json agrees" in out
    assert all(name in out for name in catalogue())
    assert len(report.claims) == 19 and all(claim.robustness for claim in report.headlines)


def test_the_readme_and_the_stored_markdown_say_what_the_evidence_gives(audited):
    report = audited[1]
    assert markdown.summary(report.headlines) in README
    assert markdown.summary(report.headlines) in (REFERENCE / "report.md").read_text("utf-8")


def test_format_1_opens_whole():
    """If the reference run is ever recorded in a later format, keep this folder for this test."""
    folder = REFERENCE / "evidence"
    manifest = json.loads((folder / "manifest.json").read_bytes())
    evidence, seal = load(folder)
    assert manifest["format"] == 1 and seal == read_report(REFERENCE).evidence
    assert set(json.loads((folder / "evidence.json").read_bytes())) <= evidence.model_fields_set
    assert sum(path.stat().st_size for path in folder.iterdir()) < 20e6
