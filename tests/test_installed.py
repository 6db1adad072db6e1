"""The package as users get it, and the recorded runs that it ships."""

import re
import shutil
import subprocess
import sys

import pytest
from support.tiny_run import finish, start

from replication import compare_rdms, load_run
from replication._storage import PACKAGE
from replication.report import markdown
from replication.suite import wording
from replication.suite.paper import catalogue
from replication.suite.run_folder import read_report, recorded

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
    (wheel,) = folder.glob("*.whl")
    assert wheel.stat().st_size < 30e6
    return install(wheel, folder)


def test_the_wheel_runs_the_tutorial_on_its_own_files(from_wheel, tmp_path):
    assert [path.parent.name for path in from_wheel.glob("*/__init__.py")] == ["replication"]
    bundled = from_wheel / "replication" / "fixtures"
    page = (TOP / "docs/tutorial.md").read_text("utf-8")
    code = "\n".join(re.findall(r"(?m)^>>> (.*)", page))
    code = code.replace('Encoder("', f'Encoder("{bundled}/check/').replace("=15", "=4")
    script = f"{code}\nprint(rp.__file__, grid.delta)"
    (tmp_path / "tutorial.py").write_text(script, "utf-8")
    done = finish(start(cwd=tmp_path, module="tutorial", PYTHONPATH=from_wheel))
    assert done.returncode == 0, done.stderr
    assert re.search(r"Δ = -?\.\d+ \[", done.stdout) and str(from_wheel) in done.stdout
    assert {path.name for path in tmp_path.glob("*.png")} == {"rdm.png"}


def test_an_install_from_git_knows_its_commit(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    call("git", "init", "source", cwd=tmp_path)
    git = "git", "--git-dir", tmp_path / "source" / ".git", "--work-tree", TOP
    call(*git, "add", *SOURCES, cwd=TOP)
    call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=TOP)
    site = install(f"git+{(tmp_path / 'source').as_uri()}", tmp_path)
    (tmp_path / "ask.py").write_text(
        "from replication.suite.computing import provenance; print(provenance.commit())"
    )
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)
    assert finish(start(cwd=tmp_path, module="ask", PYTHONPATH=site)).stdout == head
    assert (site / "replication" / "claims" / "geometry" / "claims.toml").is_file()


@pytest.mark.parametrize("name", [(), ("open",)], ids=["reference", "open"])
def test_the_wheel_audits_a_recorded_run_without_torch_or_a_client(from_wheel, tmp_path, name):
    for module in ("torch", "transformers", "httpx", "huggingface_hub"):
        (tmp_path / f"{module}.py").write_text("raise RuntimeError('blocked')")
    (tmp_path / "opened.py").write_text(
        f"import replication as rp; print(rp.load_run(*{name}).rdms)"
    )
    assert "mbert" in finish(start(cwd=tmp_path, module="opened", PYTHONPATH=from_wheel)).stdout
    done = finish(start("audit", *name, "--verbose", cwd=tmp_path, PYTHONPATH=from_wheel))
    assert done.returncode in (0, 1), done.stderr
    assert "every field of report.json" in done.stdout and "every line of report.md" in done.stdout
    assert all(claim in done.stdout for claim in catalogue())


def test_the_docs_give_the_recorded_runs_results_and_seals():
    ours, other = (read_report(recorded()[name]) for name in ("open", "reference"))
    assert markdown.summary({"Reference run": other, "Open run": ours}) in README
    page = (TOP / "docs/runs.md").read_text("utf-8")
    for report in ours, other:
        assert wording.tally(report.claims) in README and report.evidence in page


def test_the_reference_run_opens_with_labels():
    run = load_run("reference")
    assert list(run.effects)[:6] == ["claim", "name", "estimate", "low", "high", "p"]
    pair = run.effects.query("claim == 'geometry.english-pair'").estimate.iloc[0]
    rho = compare_rdms(run.rdms["en", "mbert"], run.rdms["en", "xlmr-base"], permutations=9)
    assert rho.estimate == pytest.approx(pair)
    matrix = run.distances["color", "wasserstein", 1]
    assert matrix.loc["ru", "en"].shape == (240, 220)
    assert set(matrix.index.get_level_values("id")) <= set(run.lines.id)
