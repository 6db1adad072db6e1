"""The package as users get it, and the reference run that it ships."""

import re
import shutil
import subprocess
import sys

import pytest
from support.tiny_run import finish, start

from replication import compare_rdms, load_run
from replication._storage.paths import PACKAGE, REFERENCE
from replication.report import markdown
from replication.suite import wording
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
def audited(from_wheel, tmp_path_factory):
    """A bare audit by the installed wheel, in which importing torch or a client is an error."""
    folder = tmp_path_factory.mktemp("audit")
    for name in ("torch", "transformers", "httpx", "huggingface_hub"):
        (folder / f"{name}.py").write_text("raise RuntimeError('blocked')")
    (folder / "opened.py").write_text("import replication as rp; print(rp.load_run().rdms)")
    assert "mbert" in finish(start(cwd=folder, module="opened", PYTHONPATH=from_wheel)).stdout
    done = finish(start("audit", "--verbose", cwd=folder, PYTHONPATH=from_wheel))
    assert done.returncode in (0, 1), done.stderr
    return done.stdout, read_report(REFERENCE)


def test_the_wheel_runs_the_tutorial_on_its_own_files(from_wheel, tmp_path):
    assert [path.parent.name for path in from_wheel.glob("*/__init__.py")] == ["replication"]
    bundled = from_wheel / "replication" / "fixtures"
    page = (TOP / "docs/tutorial.md").read_text("utf-8")
    first, code = re.search(r"`(sentences = .*?)`.*?```python\n(.*?)```", page, re.S).groups()
    assert len(code.splitlines()) < 25
    code = code.replace('Encoder("', f'Encoder("{bundled}/check/')
    script = f"import replication as rp\n{first}\n{code}print(rp.__file__)"
    (tmp_path / "tutorial.py").write_text(script, "utf-8")
    done = finish(start(cwd=tmp_path, module="tutorial", PYTHONPATH=from_wheel))
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"= -?\.\d+ \[", done.stdout)) == 4 and str(from_wheel) in done.stdout
    assert {path.name for path in tmp_path.glob("*.png")} == {"rdm.png", "barcode.png"}


def test_an_install_from_git_knows_its_commit(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    call("git", "init", "source", cwd=tmp_path)
    git = "git", "--git-dir", tmp_path / "source" / ".git", "--work-tree", TOP
    call(*git, "add", *SOURCES, cwd=TOP)
    call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=TOP)
    site = install(f"git+{(tmp_path / 'source').as_uri()}", tmp_path)
    (tmp_path / "ask.py").write_text(
        "from replication.suite.computing import origin; print(origin.commit())"
    )
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)
    assert finish(start(cwd=tmp_path, module="ask", PYTHONPATH=site)).stdout == head
    assert (site / "replication" / "claims" / "geometry" / "claims.toml").is_file()


def test_the_wheel_audits_the_reference_run_without_torch(audited):
    out, report = audited
    assert "The stored report.json agrees" in out
    assert "every field of report.json" in out and "every line of report.md" in out
    assert all(name in out for name in catalogue())
    assert len(report.claims) == 19 and all(claim.robustness for claim in report.headlines)


def test_the_readme_and_the_stored_markdown_say_what_the_evidence_gives(audited):
    report = audited[1]
    assert f"The 19 claims: {wording.tally(report.claims)}." in README
    if read_report(REFERENCE).release == report.release:
        assert markdown.summary(report) in (REFERENCE / "report.md").read_text("utf-8")


def test_the_reference_run_is_small_and_opens_with_labels():
    assert sum(path.stat().st_size for path in REFERENCE.rglob("*")) < 20e6
    run = load_run("reference")
    assert list(run.effects)[:6] == ["claim", "name", "estimate", "low", "high", "p"]
    pair = run.effects.query("claim == 'geometry.english-pair'").estimate.iloc[0]
    rho = compare_rdms(run.rdms["en", "mbert"], run.rdms["en", "xlmr-base"], permutations=9)
    assert rho.estimate == pytest.approx(pair)
    matrix = run.distances["color", "wasserstein", 1]
    assert matrix.loc["ru", "en"].shape == (240, 220)
    assert set(matrix.index.get_level_values("id")) <= set(run.lines.id)
