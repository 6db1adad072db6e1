"""The topology study's settings, through the real command line on tiny encoders."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from support.tiny_run import write_profile

from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.claims.topology.study.pipeline import TopologyStudy, variants
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.profiles import load_profile
from replication.suite.run_folder import read_report


@pytest.fixture
def profile(tiny, tmp_path):
    """Writes a profile whose encoders have one head a layer."""
    models = {x: shutil.copytree(tiny[x], tmp_path / x) for x in ("mbert", "xlmr-base")}
    for config in (folder / "config.json" for folder in models.values()):
        config.write_text(json.dumps(json.loads(config.read_text()) | {"num_attention_heads": 1}))
    return lambda **topology: write_profile(
        tmp_path / "p.toml", models, "sample", topology=topology
    )


@pytest.fixture
def judged(command, profile, tmp_path):
    def run(keywords, *options, **topology):
        command("run", "--profile", profile(**topology), "-k", keywords, "--out", "out", *options)
        return {each.id: each for each in read_report(tmp_path / "out").results}

    return run


def folder_of(path, *languages):
    path.mkdir()
    for code in languages:
        shutil.copy(SAMPLE / f"{code}.txt", path)
    return path


def test_the_encoder_is_a_setting(judged):
    found = judged("fertility or figure1 or head-map", encoder="xlmr-base")
    assert (
        found["topology.figure1-barcode"].verdict == found["topology.head-map"].verdict == "NOT RUN"
    )
    each = found["topology.fertility"].beside
    assert len(each) == 3 and all(x.estimate > 1 and x.published_range is None for x in each)


def test_another_domain_gets_no_published_values(judged):
    (found,) = judged("language-effect", domain="adjective").values()
    assert found.parts and all(x.published is x.published_z is None for x in found.effects)


def test_russian_alone_judges_the_blues(judged, tmp_path):
    (found,) = judged("blues-dont", "--corpus", folder_of(tmp_path / "text", "ru")).values()
    assert len(found.parts) == 8 and found.shows


def test_a_language_short_of_lines_in_the_second_corpus_costs_no_other(judged, tmp_path):
    second = folder_of(tmp_path / "second")
    (second / "en.txt").write_bytes((SAMPLE / "en.txt").read_bytes().replace(b" the ", b" a "))
    (second / "es.txt").write_bytes(b"".join((SAMPLE / "es.txt").read_bytes().splitlines(True)[:3]))
    (found,) = judged("language-not-genre", "--second-corpus", second).values()
    assert [row.value for row in found.rows] == ["told-apart.h1", "told-apart.h1.en"]


def test_a_variant_gives_what_a_run_with_its_settings_gives(profile, tmp_path):
    """Though it encodes only the lines that it needs, and takes what it can from the main run."""
    settings = load_profile(str(profile(lines_per_word=4)))
    run = Run(Workspace(settings, Cache(tmp_path)), settings, "topology")
    chosen = [
        x for x in variants(run) if x.key in ("no-special", "order-1", "only.en.es", "sample.1")
    ]
    # The tiny encoder's attention is too even for the usual cut-off to touch it.
    others = [{"float16_attention": True}, {"cutoff": 0.05}]

    def loops(of):
        found = TopologyStudy(of).contexts()
        return squareform(found.distances[0, -1])[np.ix_(found.matched, found.matched)]

    usual = loops(run)
    for seed, changes in [(x.seed, x.settings) for x in chosen] + [(0, x) for x in others]:
        varied = run.varied(seed, **changes)
        found = loops(varied)
        np.testing.assert_allclose(found, loops(replace(varied, main=None, _shared={})), atol=1e-5)
        assert not np.array_equal(found, usual)


def test_the_compounds_variant_drops_the_first_part_of_a_compound(profile, tmp_path):
    text = folder_of(tmp_path / "text")
    (text / "en.txt").write_text(
        "A blue-eyed boy sat on the wall by the sea.\nThe red door of the house was shut all day.\n"
    )
    settings = load_profile(str(profile(corpus=str(text))))
    run = Run(Workspace(settings, Cache()), settings, "topology")
    (choice,) = [x for x in variants(run) if "compounds" in x.settings]
    assert [len(x.mine(["en"])) for x in (run, run.varied(**choice.settings))] == [2, 1]
