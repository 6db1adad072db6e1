"""The papers' whole set-up, scaled down: loopback corpora and five tiny encoders."""

import hashlib
import re
from xml.etree import ElementTree

import pytest
from support.server import Server, cc100_files, closed_port, leipzig_files, sample_texts
from support.tiny_run import effects, write_profile

from replication.corpus.sources import SOURCES
from replication.encoders.engine import Engine
from replication.suite.profiles import load_profile
from replication.suite.run_folder import load, read_report

pytestmark = pytest.mark.usefixtures("undrawn")


def sources(url):
    return {"cc100_url": url, "leipzig_url": url, "backoff_seconds": 0}


@pytest.fixture
def encoded_once(tmp_path, tmp_path_factory):
    """Tests that come by the same lines share their diagrams. Each fetches and mines its own."""
    (own := tmp_path / "cache" / "replication").mkdir(parents=True)
    for stage in ("diagrams", "distances"):
        (shared := tmp_path_factory.getbasetemp() / f"paper-{stage}").mkdir(exist_ok=True)
        (own / stage).symlink_to(shared)


@pytest.mark.usefixtures("encoded_once")
def test_it_judges_19_claims_on_30_cells_and_then_only_judges(command, tiny, tmp_path, monkeypatch):
    texts = sample_texts()
    files = cc100_files(texts) | leipzig_files(texts)
    with Server(files, busy=2) as server:
        profile = write_profile(tmp_path / "small.toml", tiny, sources=sources(server.url))
        status, plan, _ = command("run", "--profile", profile, "--dry-run")
        assert (status, server.requests) == (0, [])
        assert "download" in plan and "19 to judge" in plan and not (tmp_path / "runs").exists()

        status, out, err = command("run", "--profile", profile, "--verbose")
        assert "eng_news_2019_1M.tar.gz does not have the hash" in err
        first = (tmp_path / "runs" / "latest").resolve()
        _, plan, _ = command("run", "--profile", profile, "--dry-run")
        assert " download " not in plan and "MB here" in plan
        monkeypatch.setattr(Engine, "__init__", None)  # loading any model would now crash
        command("run", "--profile", profile)

    report = read_report(first)
    assert len(report.claims) == 19 and not report.probes
    assert {claim.verdict for claim in report.claims} <= {"PASS", "FAIL", "INCONCLUSIVE"}
    assert status == 1  # a random mBERT cannot give Figure 1
    assert all(claim.id in out for claim in report.claims)
    assert len(load(first / "evidence")[0].papers["geometry"].parts["grid"].cells) == 30
    assert len(ElementTree.parse(first / "junit.xml").findall(".//testcase")) == 19
    assert report.provenance.crosscheck.distances > 0

    read = {file.name: file.sha256 for each in report.provenance.corpora for file in each.files}
    assert read == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    told = " ".join(report.departures["topology"])
    assert "eng_news_2019_1M.tar.gz" in told and "mirror" in " ".join(report.departures["geometry"])
    assert "not google-bert/bert-base-multilingual-cased" in told

    stored = b"".join(path.read_bytes() for path in first.rglob("*") if path.is_file())
    assert b"127.0.0.1" not in stored
    assert not any(text[:30].encode() in stored for each in texts.values() for text in each[::9])

    second = (tmp_path / "runs" / "latest").resolve()
    assert second != first and effects(second) == effects(first)


def test_what_cannot_be_had_is_not_run_and_leaves_no_address_or_path(command, tiny, tmp_path):
    (broken := tmp_path / "private files" / "mbert").mkdir(parents=True)
    (broken / "config.json").write_bytes((tiny["mbert"] / "config.json").read_bytes())
    with closed_port() as url:
        mirror = sources(url.replace("//", "//me:hunter2@") + "/x?token=hunter3")
        profile = write_profile(tmp_path / "small.toml", tiny | {"mbert": broken}, sources=mirror)
        status, _, _ = command("run", "--profile", profile, "--out", "out")
    claims = read_report(tmp_path / "out").claims
    assert status == 3
    assert [claim.verdict for claim in claims] == ["NOT RUN"] * 19
    assert any("could not be read" in x.reason and "--corpus" in x.reason for x in claims)
    stored = b"".join(x.read_bytes() for x in (tmp_path / "out").rglob("*") if x.is_file())
    assert not re.search(rb"hunter|private files|127\.0\.0\.1", stored)


@pytest.mark.usefixtures("encoded_once")
@pytest.mark.parametrize("option", ["--corpus", "--downloads"])
def test_archives_with_the_recorded_hashes_are_the_papers_text(
    command, tiny, tmp_path, monkeypatch, option
):
    (tmp_path / "held").mkdir()
    for name, content in leipzig_files(sample_texts()).items():
        (tmp_path / "held" / name).write_bytes(content)
        monkeypatch.setitem(SOURCES["leipzig"].sha256, name, hashlib.sha256(content).hexdigest())
    with closed_port() as url:
        profile = write_profile(tmp_path / "p.toml", tiny, sources=sources(url))
        command("run", "--profile", profile, option, "held", "-k", "fertility", "--out", "out")
    report = read_report(tmp_path / "out")
    assert len(report.provenance.corpora) == 3
    assert not re.search("Leipzig|held|hash|mirror", " ".join(report.departures["topology"]))


def test_the_laptop_profile_reads_a_short_start_of_cc100_for_both_studies(command, tiny, tmp_path):
    """Each file goes on past the budget, which is scaled down like the rest."""
    assert load_profile("laptop").sources.cc100_bytes == 64 * 2**20
    filler = [hashlib.sha256(bytes(n)).hexdigest() for n in range(3000)]
    files = cc100_files({code: lines + filler for code, lines in sample_texts().items()})
    with Server(files) as server:
        limits = sources(server.url) | {"cc100_bytes": 90_000}
        small = {"geometry": {"lines_per_word": 3}, "topology": {"lines_per_word": 2}}
        profile = write_profile(tmp_path / "p.toml", tiny, "laptop", sources=limits, **small)
        command("run", "--profile", profile, "-k", "over-encoder or fertility", "--out", "out")
    report = read_report(tmp_path / "out")
    read = {(x.study, f.bytes, f.stopped) for x in report.provenance.corpora for f in x.files}
    assert read == {("geometry", 90_000, "budget"), ("topology", 90_000, "budget")}
    assert all(claim.parts for claim in report.claims)
    assert list(report.provenance.models) == ["mbert", "xlmr-base"]
    assert {name for name, _ in server.requests} == set(files)
