"""The example paper, installed as a package of its own, through every command."""

import subprocess
import sys

import pytest
from support.tiny_run import effects, finish, start

from replication._storage.paths import CHECK, PACKAGE
from replication.suite.run_folder import read_report

CLAIMS = ["body.languages-agree", "body.face-and-limbs"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the package and a finished run, and a way to run a command that sees it."""
    folder = tmp_path_factory.mktemp("outside")
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--quiet"
    example, site = PACKAGE.parent / "examples" / "body-parts", folder / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "-t", site, example], check=True
    )
    (folder / "p.toml").write_text(f'extends = "sample"\nencoders.mbert.source = "{CHECK}/mbert"')

    def call(*arguments, module="replication"):
        path = f"{PACKAGE.parent}:{site}"
        done = finish(start(*arguments, cwd=folder, module=module, PYTHONPATH=path))
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    call("run", "--profile", "p.toml", "--study", "body", "--out", "run")
    return folder, call


def test_it_is_run_reported_and_audited(installed):
    folder, call = installed
    report = read_report(folder / "run")
    assert [claim.id for claim in report.claims] == CLAIMS
    assert [len(claim.parts) for claim in report.claims] == [1, 2] and report.model_written
    assert report.rerun.needs == ["mbert/"] and len(report.provenance.corpora) == 2
    for name in ("report.html", "report.md"):
        assert "arrange the parts of the body alike" in (folder / "run" / name).read_text("utf-8")
    assert "every line of junit.xml, report.md, report.html" in call("audit", "run")


def test_it_is_listed_and_explained(installed):
    _, call = installed
    assert all(name in call("list") for name in (CLAIMS[0], "topology.fertility"))
    assert "Mantel" in call("explain", CLAIMS[0])


def test_pytest_itself_gives_the_same_effects(installed):
    folder, call = installed
    options = "--profile", "p.toml", "--out", "tested", "-m", "body", "-p", "no:cacheprovider"
    call(folder / "site" / "body_parts", *options, module="pytest")
    assert effects(folder / "tested") == effects(folder / "run")


def test_without_the_package_an_audit_checks_the_hashes_and_says_what_it_left(installed, command):
    status, out, _ = command("audit", installed[0] / "run")
    assert status == 0 and "matches its hashes" in out
    assert f"Not checked: {', '.join(CLAIMS)}, whose paper is not installed" in out
