"""A run with a missing encoder, a table of lines, another domain, or a fault in a control."""

import shutil
from dataclasses import replace

import pytest
from support.server import closed_port
from support.tiny_run import write_profile

from replication._storage import CHECK, CLAIMS, PACKAGE
from replication.cli.options import Options
from replication.cli.run import Job
from replication.errors import InputError, UnavailableError
from replication.suite.computing import provenance, workspace
from replication.suite.computing.pipeline import Pipeline
from replication.suite.paper import Input, Part, catalogue
from replication.suite.profiles import load_profile
from replication.suite.run_folder import read_report

PAIR = "geometry.english-pair"
ENCODERS = {name: CHECK / name for name in ("mbert", "xlmr-base")}


@pytest.fixture(autouse=True)
def _no_pages(monkeypatch):
    monkeypatch.setattr("replication.report.folder.PAGES", ())


@pytest.fixture(autouse=True)
def _no_hub(monkeypatch):
    """Only an encoder in a folder can be had."""
    resolve = workspace.resolve

    def local(name, spec, offline):
        if not spec.source.startswith("/"):
            raise UnavailableError(f"{spec.source} could not be downloaded")
        return resolve(name, spec, offline)

    monkeypatch.setattr(workspace, "resolve", local)


@pytest.fixture
def run(command, tmp_path, tmp_path_factory, monkeypatch):
    """Runs two languages on tiny encoders, with one cache for all these tests."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "inputs"))

    def call(*options, **geometry):
        small = {"languages": ["en", "es"], "encoders": list(ENCODERS), "lines_per_word": 3}
        path = write_profile(tmp_path / "p.toml", ENCODERS, "sample", geometry=small | geometry)
        status, out, err = command("run", "--profile", path, "--out", "out", *options)
        kept = (tmp_path / "out" / "report.json").exists()
        return status, out + err, read_report(tmp_path / "out") if kept else None

    return call


def test_a_typed_encoder_that_cannot_be_had_fails_the_run_whatever_the_verdicts(run):
    status, said, report = run("-k", PAIR, "--encoders", "mbert,xlmr-base,mylab/finetuned")
    assert report.claims[0].parts and list(report.provenance.missing_encoders) == ["finetuned"]
    assert status == 3 and "mylab/finetuned could not be downloaded" in said


def test_a_profiles_missing_encoder_fails_only_a_strict_run(run):
    encoders = [*ENCODERS, "mmbert"]
    status, said, report = run("-k", f"{PAIR} or other-encoders", encoders=encoders)
    assert status == 0 and "mmbert" in said
    assert list(report.provenance.missing_encoders) == ["mmbert"]  # not the control's three
    assert run("-k", PAIR, "--strict", encoders=encoders)[0] == 1


def test_under_pytest_a_typed_encoder_whose_weights_do_not_load_gives_3(run, tmp_path):
    (broken := tmp_path / "finetuned").mkdir()
    shutil.copy(CHECK / "mbert" / "config.json", broken)
    small = {"languages": ["en", "es"], "lines_per_word": 2}
    profile = write_profile(tmp_path / "p.toml", ENCODERS, "sample", geometry=small)
    options = (
        "--profile",
        profile,
        "--domain",
        "adjective",
        "--encoders",
        f"mbert,xlmr-base,{broken}",
    )
    isolated = "--noconftest", "--import-mode=importlib", "--assert=plain", "-p", "no:cacheprovider"
    chosen = CLAIMS / "geometry" / "test_claims.py", "-k", PAIR, "-p", "replication.authoring"
    assert pytest.main([*map(str, (*chosen, *options, *isolated))]) == 3
    made = read_report(tmp_path / "runs" / "latest").provenance
    assert list(made.missing_encoders) == ["finetuned"] and "--domain adjective" in " ".join(
        made.command
    )


def test_a_tables_rows_are_accounted_for_and_a_control_without_words_is_not_run(
    run, command, tmp_path
):
    _, table, _ = command("lines", "--table", "--lines-per-word", 3)
    header, *rows = table.splitlines()
    colours = {"black", "white", "red", "green", "yellow", "blue", "brown", "orange", "pink"}
    rows = [x.replace("\tit\t", "\tita\t") for x in rows if x.split("\t")[2] in colours]
    rows = [x for x in rows if x.split("\t")[1] in ("en", "es", "ru", "ita")]
    (tmp_path / "own.tsv").write_text("\n".join([header, *rows]), "utf-8")
    chosen = "--corpus", "own.tsv", "-k", f"{PAIR} or probe.color-specific"
    status, said, report = run(*chosen, languages=["en", "es", "ru", "it"])
    # Nine colours of three lines each, and a second blue in Russian and in Italian.
    account = "own.tsv: 114 rows read, 84 used, 30 left out (30 in the unused language 'ita')"
    assert report.provenance.rows == {"own.tsv": account} and account in said
    assert status == 0 and report.claims[0].parts and report.probes[0].verdict == "NOT RUN"
    assert not report.provenance.missing_encoders and len(report.provenance.models) == 2


def test_a_fault_deep_in_a_controls_text_costs_only_that_control(run, tmp_path):
    (second := tmp_path / "second").mkdir()
    (second / "en.txt").write_bytes(b"It is a red hat.\n" * 50_000 + b"\xff")
    (second / "es.txt").write_text("Es un gorro rojo.")
    status, _, report = run("-k", f"{PAIR} or across-genres", "--second-corpus", second)
    [control] = report.probes
    assert status == 0 and control.verdict == "NOT RUN" and "not UTF-8" in control.reason


def test_bad_input_ends_the_run_only_in_a_claims_part(tmp_path, monkeypatch):
    def refuse(_):
        raise InputError("lines is empty.")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    part = Part("own", dict, refuse, lambda _: [Input(None, encoders=())])
    control = replace(catalogue()["probe.needs-training"], needs=[], part=part)
    found = Pipeline(load_profile("check"), [control]).evidence([]).papers["geometry"]
    assert found.unavailable == {"own": "lines is empty"}
    pipeline = Pipeline(load_profile("check"), [catalogue()[PAIR]])
    pipeline.parts = [(pipeline.runs["geometry"], replace(part, name="grid"))]
    with pytest.raises(InputError):
        pipeline.evidence([])


def test_the_dry_run_counts_a_small_texts_lines_and_keeps_nothing(command, tmp_path):
    status, out, _ = command("run", "--dry-run", "--study", "geometry", "--robustness")
    assert status == 0 and "up to 1,050 lines" in out  # 70 words of 15 lines
    assert "this run has no second genre; --second-corpus DIR gives one" in out
    assert not list((tmp_path / "cache" / "replication").iterdir())


def test_the_dry_run_gives_addresses_and_sizes_but_no_secret(command, monkeypatch):
    with closed_port() as url:
        mirror = url.replace("//", "//me:hunter2@") + "/cc?token=hunter3"
        monkeypatch.setenv("REPLICATION_CC100_URL", mirror)
        status, out, _ = command("run", "--dry-run", "--profile", "laptop")
    assert status == 0 and f"{url}/cc/el.txt.xz (at most 67 MB)" in out and "hunter" not in out


def test_another_domain_leaves_out_by_name_the_languages_that_lack_it(capsys):
    options = Options("open", domain="emotion")
    studies = load_profile(options.profile, options.overrides()).studies
    assert studies["geometry"].languages == ("en", "es", "it", "el", "tr")
    assert studies["topology"].domain == "emotion" and len(studies["topology"].languages) == 3
    assert "Ukrainian, German" in capsys.readouterr().err
    assert options.command()[-2:] == ["--domain", "emotion"]


def test_an_unknown_domain_is_refused_with_the_known_ones(command):
    for words in (["run", "--dry-run"], ["lines", "--language", "en"]):
        status, _, err = command(*words, "--domain", "colour")
        assert status == 2 and "no domain 'colour'. Choose from color" in err


def test_lines_prints_only_the_domain_that_is_asked_for(command):
    _, out, _ = command("lines", "--language", "en", "--domain", "adjective")
    words = {row.split("\t")[0] for row in out.splitlines()}
    assert len(words) == 12 and "red" not in words


def test_a_claim_about_one_domain_is_left_out_of_anothers_run_unless_it_is_named(tmp_path):
    entry = replace(catalogue()[PAIR], domain="color")
    profile = write_profile(tmp_path / "p.toml", {}, "sample", geometry={"domain": "kinship"})
    assert Job(Options()).wants(entry)
    for options in (Options(domain="kinship"), Options(str(profile))):
        assert not Job(options).wants(entry) and Job(options).wants(replace(entry, domain=""))
        assert not Job(replace(options, keywords="english")).wants(entry)
        assert Job(replace(options, keywords=f"headline or {PAIR}")).wants(entry)


def test_the_source_hash_covers_the_rules_and_is_the_same_once_installed(tmp_path, monkeypatch):
    checkout, installed = provenance.source_hash(), tmp_path / "replication"
    shutil.copytree(PACKAGE, installed, ignore=shutil.ignore_patterns("__pycache__"))
    (installed / "fixtures").mkdir(exist_ok=True)
    shutil.copy(CHECK / "profile.toml", installed / "fixtures")
    monkeypatch.setattr(provenance, "PACKAGE", installed)
    monkeypatch.setattr(provenance, "CLAIMS", installed / "claims")
    rules = installed / "claims" / "topology" / "test_claims.py"
    rules.write_bytes(rules.read_bytes().replace(b"\n", b"\r\n"))
    seen = [provenance.source_hash()]
    for path in (rules, rules.with_name("claims.toml"), *rules.parent.glob("published/*1.csv")):
        path.write_bytes(path.read_bytes() + b"1")
        seen.append(provenance.source_hash())
    assert seen[0] == checkout and len(set(seen)) == len(seen) > 3
