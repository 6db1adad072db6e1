"""The example paper, installed as a package of its own, through every command."""

import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager

import pytest
from support.tiny_run import effects, finish, start

from replication._storage import CHECK, PACKAGE
from replication.cli.options import Options
from replication.cli.run import run
from replication.suite.paper import catalogue, papers
from replication.suite.run_folder import read_report

CLAIMS = ["body.languages-agree", "body.face-and-limbs"]


@contextmanager
def seeing(site):
    """This process finds the papers in `site`, and afterwards forgets them."""

    def forget():
        papers.cache_clear()
        catalogue.cache_clear()
        for name in [name for name in sys.modules if "body_parts" in name]:
            del sys.modules[name]

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        forget()
        try:
            yield
        finally:
            forget()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds the package, in `site`, and a finished `run`."""
    folder = tmp_path_factory.mktemp("outside")
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--quiet"
    example, site = PACKAGE.parent / "examples" / "body-parts", folder / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "-t", site, example], check=True
    )
    (folder / "p.toml").write_text(f'extends = "sample"\nencoders.mbert.source = "{CHECK}/mbert"')
    with seeing(site), chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        assert run(Options("p.toml", study="body", robustness=True, out="run")) == 0
    return folder


def test_it_is_run_reported_listed_and_audited(folder, command):
    report = read_report(folder / "run")
    assert [claim.id for claim in report.claims] == CLAIMS
    assert [len(claim.parts) for claim in report.claims] == [1, 2] and report.model_written
    (control,) = report.probes
    assert control.verdict in ("YES", "NO", "UNCLEAR") and control.rows
    assert control.effect("score.loss").low is not None
    assert report.rerun.needs == ["mbert/"] and len(report.provenance.corpora) == 2
    for name in ("report.html", "report.md"):
        assert "arrange the parts of the body alike" in (folder / "run" / name).read_text("utf-8")
    with seeing(folder / "site"):
        status, out, _ = command("audit", folder / "run")
        assert status == 0 and "every line of junit.xml, report.md, report.html" in out
        assert CLAIMS[0] in command("list")[1] and "Mantel" in command("explain", CLAIMS[0])[1]


def test_a_run_still_audits_after_the_paper_is_reworded(folder, command, tmp_path):
    site = shutil.copytree(folder / "site", tmp_path / "site")
    claims = site / "body_parts" / "claims.toml"
    claims.write_text(claims.read_text("utf-8").replace("arrange", "order"), "utf-8")
    with seeing(site):
        status, out, _ = command("audit", folder / "run", "--out", "again")
        assert status == 0 and "another version of body" in out
        status, out, _ = command("audit", "again")
        assert status == 0 and "every field" in out


def test_pytest_itself_gives_the_same_effects(folder):
    options = "--profile", "p.toml", "--out", "tested", "-m", "body", "-p", "no:cacheprovider"
    rules, path = folder / "site" / "body_parts", f"{PACKAGE.parent}:{folder / 'site'}"
    done = finish(start(rules, *options, cwd=folder, module="pytest", PYTHONPATH=path))
    assert done.returncode == (" failed" in done.stdout), done.stdout + done.stderr
    assert effects(folder / "tested") == effects(folder / "run")


def test_without_the_package_an_audit_checks_the_hashes_and_says_what_it_left(folder, command):
    status, out, _ = command("audit", folder / "run")
    assert status == 0 and ", ".join(CLAIMS) in out.partition("Not checked:")[2]
