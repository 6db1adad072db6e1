"""Each geometry setting, and each variant, does what it says. The encoders are the tiny ones."""

import re
import shutil
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from replication._storage import CHECK, PACKAGE
from replication._storage.cache import Cache
from replication.claims.geometry.study.pipeline import GeometryStudy, variants
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.profiles import load_profile
from replication.suite.run_folder import read_report

SMALL = {"languages": ["en", "ru"], "encoders": ["mbert", "xlmr-base"], "lines_per_word": 8}


@pytest.fixture(scope="module")
def main(tmp_path_factory):
    twin = {"xlmr-large": {"source": str(CHECK / "xlmr-base"), "layer": 3}}
    profile = load_profile(str(CHECK / "profile.toml"), {"geometry": SMALL, "encoders": twin})
    return Run(Workspace(profile, Cache(tmp_path_factory.mktemp("cache"))), profile, "geometry")


@cache
def _centroids(encoder, lines, **options):
    return encoder.vectors(lines, **options).centroids().droplevel(["language", "concept"])


def by_hand(main, lines=None, centre="words", blues=("синий", "голубой"), **options):
    """The RDM of Russian in mBERT, from the public interface."""
    words = _centroids(main.encoder("mbert"), lines or main.mine(["ru"]), **options)
    words = words.drop(list({"синий", "голубой"} - {*blues}))
    words = words - words.mean() * (centre == "words")
    concepts = words.groupby(lambda x: "blue" if x in blues else x, sort=False).mean()
    return pdist(concepts - concepts.mean() * (centre == "concepts"), "cosine")


def without_capitals(lines):
    return lines.where([line.form.islower() for line in lines])


def with_punctuation(lines):
    return type(lines)(
        {w: [x.with_punctuation() for x in each] for w, each in lines.by_word.items()}
    )


SETTINGS = {
    "depth": (0.25, lambda main: by_hand(main, layer=3)),
    "pooling": ("first", lambda main: by_hand(main, pooling="first")),
    "centring": ("none", lambda main: by_hand(main, centre="none")),
    "centring ": ("concepts", lambda main: by_hand(main, centre="concepts")),
    "blue": ("first", lambda main: by_hand(main, blues=("синий",))),
    "blue ": ("second", lambda main: by_hand(main, blues=("голубой",))),
    "capitalised": (False, lambda main: by_hand(main, without_capitals(main.mine(["ru"])))),
    "punctuation": (True, lambda main: by_hand(main, with_punctuation(main.mine(["ru"])))),
    "lines_per_word": (3, lambda main: by_hand(main, main.mine(["ru"]).first(3))),
    "max_tokens": (40, lambda main: by_hand(main, max_tokens=40)),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_gives_the_rdm_that_it_describes(main, name):
    value, expected = SETTINGS[name]
    found = (
        GeometryStudy(main.varied(encoders=("mbert",), **{name.strip(): value})).evidence().rdms[1]
    )
    np.testing.assert_allclose(found, expected(main), atol=2e-4)
    assert np.abs(found - by_hand(main)).max() > 1e-3


def test_the_window_and_the_words_after_cut_the_lines(main):
    assert max(len(line.text.split()) for line in main.varied(window=2).mine()) == 5
    assert min(len(x.text[x.end :].split()) for x in main.varied(words_after=6).mine()) >= 6
    assert min(len(x.text[x.end :].split()) for x in main.mine()) < 6


def test_by_family_leaves_out_the_pairs_of_related_encoders(main):
    run = main.varied(encoders=("mbert", "xlmr-base", "xlmr-large"), by_family=True)
    analysis = GeometryStudy(run).grid
    unrelated = analysis.rho[0][[0, 0, 3, 3], [1, 2, 4, 5]]
    assert analysis.same_language.estimate == pytest.approx(unrelated.mean())


def test_every_variant_changes_only_what_its_label_names(main):
    three = main.varied(encoders=("mbert", "xlmr-base", "xlmr-large"), languages=("en", "ru", "es"))
    every = {each.label: each for each in variants(three)}
    assert len({each.key for each in every.values()}) == len(every)
    groups = {name: [x for x in every.values() if x.group == name] for name in ("layer", "sample")}
    assert [x.settings["depth"] for x in groups["layer"]] == [k / 12 for k in range(13)]
    assert [x.seed for x in groups["sample"]] == [1, 2, 3, 4, 5]
    assert set(main.varied(seed=1).mine()) != set(main.mine())
    for words, settings in {
        "first subword": {"pooling": "first"},
        "not centred": {"centring": "none"},
        "blue keeps only the first": {"blue": "first"},
        "blue keeps only the second": {"blue": "second"},
        "count as one": {"by_family": True},
        "capitalised": {"capitalised": False},
        "Russian is left out": {"languages": ("en", "es")},
        "mBERT is left out": {"encoders": ("xlmr-base", "xlmr-large")},
    }.items():
        assert [x.settings for label, x in every.items() if words in label] == [settings]


def test_a_layers_label_gives_the_lines_that_it_reads(main):
    sizes = main.profile.robustness.model_copy(update={"layer_lines": 50})
    run = Run(main.workspace, main.profile.model_copy(update={"robustness": sizes}), "geometry")
    first = next(variants(run))
    assert first.settings["lines_per_word"] == 8 and first.label.endswith("(8 lines a word)")


@pytest.mark.parametrize("domain", ["body", "color"])
def test_other_words_are_studied_and_get_no_published_value(command, tmp_path, domain):
    example = PACKAGE.parent / "examples" / "body-parts" / "body_parts"
    for path in shutil.copytree(example / "words", tmp_path / "lists").iterdir():
        path.write_text(path.read_text("utf-8").replace("[body.", f"[{domain}."), "utf-8")
    own = f'[geometry]\ndomain = "{domain}"\nlanguages = ["en", "es"]'
    text = (
        (CHECK / "profile.toml").read_text().replace('"./', f'"{CHECK}/').replace("[geometry]", own)
    )
    text = re.sub(r"(?m)^(\w+_corpus|model_rdm) = .*", "", text)
    (tmp_path / "p.toml").write_text('words = "lists"\n' + text)
    chosen = "-k", "english-pair or geometry.figure2-pattern", "--encoders", "mbert,xlmr-base"
    command("run", "--profile", "p.toml", "--corpus", example / "text", *chosen, "--out", "out")
    pair, pattern = read_report(tmp_path / "out").claims
    assert pair.parts[0].estimate is not None and ".61" not in pair.published
    assert (pair.parts[0].published, pair.parts[0].size, pattern.verdict) == (None, None, "NOT RUN")
