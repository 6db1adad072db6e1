"""The geometry's controls and shortfalls, on tiny encoders."""

import shutil
from collections import Counter

import numpy as np
import pytest
from support.tiny_run import write_profile

import replication as rp
from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.claims.geometry.study.conditions import ControlConditions, neighbour_counts
from replication.claims.geometry.study.pipeline import GeometryStudy
from replication.corpus.kwic import Line
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.profiles import load_profile
from replication.suite.run_folder import read_report

MODEL = ",black,blue,gray,red\nblack\nblue,1\ngray,2,4\nred,3,5,6\n"


@pytest.fixture
def profile(tiny, tmp_path):
    def write(**settings):
        geometry = {"corpus": "sample", "languages": ["en", "es"], "lines_per_word": 8}
        geometry |= {"encoders": ["mbert", "xlmr-base"], "other_encoders": ["mmbert", "mdeberta"]}
        tables = {"geometry": geometry | settings, "robustness": {"probe_lines": 4}}
        return write_profile(tmp_path / "p.toml", tiny, "sample", **tables)

    return write


@pytest.fixture
def judged(command, profile, tmp_path):
    def run(keywords, *options, **settings):
        command("run", "--profile", profile(**settings), "-k", keywords, "--out", "run", *options)
        return {x.id.partition(".")[2]: x for x in read_report(tmp_path / "run").results}

    return run


def test_a_condition_is_paired_with_the_runs_own_lines_and_halves(profile, tmp_path):
    settings = load_profile(str(profile()))
    again = ControlConditions(Run(Workspace(settings, Cache(tmp_path)), settings, "geometry"))
    same = again.with_encoders(again.encoders)
    np.testing.assert_allclose(same.reading.rdms, same.full.rdms, atol=1e-4)
    assert np.abs(same.full.rdms - same.against.rdms).max() > 0.01  # 4 lines a word, and 8

    framed, half = again.in_shared_frames(), again.sample.dealt("en")
    gaps = {
        x.text[: x.start] + x.text[x.end :]: half[x.text]
        for x in again.sample.lines
        if x.text in half
    }
    frames = Counter()
    for word in again.sample.words("en"):
        for own, new in zip(again.lines.by_word[word], framed.by_word[word], strict=True):
            frame = new.text[: new.start] + new.text[new.end :]
            assert new.form == own.form and gaps[frame] == half[own.text]
            frames[frame] += 1
    assert [count for _, count in frames.most_common(2)] == [11, 11]


def test_neighbours_are_counted_by_half_without_the_target_and_without_rare_words():
    red, blue = [Line("A red car, a CAR", 2, 5)] * 2, [Line("blue car a rare 7", 0, 4)]
    counts = neighbour_counts([red, blue], [[0, 1], [1]])
    assert counts.tolist() == [[[2, 2], [0, 0]], [[2, 2], [1, 1]]]


def test_a_control_without_its_input_says_what_it_needs(judged):
    found = judged("across-genres or other-encoders or own-rdm", other_encoders=["mbert"])
    assert {each.verdict for each in found.values()} == {"NOT RUN"}
    for each, need in zip(
        found.values(), ("other_encoders", "--second-corpus", "model_rdm"), strict=True
    ):
        assert need in each.reason


def test_a_corpus_is_no_other_genre_of_itself(judged):
    found = judged("probe.across-genres or not-genre", "--second-corpus", SAMPLE, lines_per_word=4)
    assert [each.verdict for each in found.values()] == ["NOT RUN"] * 2


def test_a_concept_short_of_lines_is_left_out_of_the_claims_that_need_more(judged, tmp_path):
    text = shutil.copytree(SAMPLE, tmp_path / "text")
    rows = (text / "es.txt").read_text("utf-8").splitlines(True)
    brown = [x for x in rows if "marr" in x.lower()]
    kept = [x for x in rows if "verde" not in x.lower() and x not in brown[4:]]
    (text / "es.txt").write_text("".join(kept), "utf-8")
    enough = {"languages": ["en", "es", "it", "ru"], "lines_per_word": 15}
    found = judged("single-term or disjoint", "--corpus", text, **enough)
    terms, samples = found["no-single-term"], found["disjoint-samples"]
    assert len(terms.parts) == 10 and terms.effect("Δ without brown") and terms.comparable
    assert any("green" in told for told in terms.departures)
    assert len(samples.parts) == 5 and "brown" in samples.notes[0]


def test_a_grid_too_small_for_its_test_is_told_of_before_any_work(command, profile):
    status, _, err = command("run", "--profile", profile(), "-k", "over-encoder", "--dry-run")
    assert status == 0 and "NOT RUN" in err and "four languages" in " ".join(err.split())


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ({"model_rdm": "model.csv"}, "Did you mean 'gray'"),
        ({"other_encoders": ["x"]}, "encoder 'x'"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(command, profile, tmp_path, setting, told):
    (tmp_path / "model.csv").write_text(MODEL.replace("gray", "grey"))
    status, _, err = command("run", "--profile", profile(**setting), "--study", "geometry")
    assert status == 2 and told in " ".join(err.split())
    assert not list(tmp_path.glob("cache/*/lines"))


def test_a_table_of_colours_alone_costs_only_the_control_on_adjectives(judged, tmp_path):
    languages = ["en", "es", "ru"]
    rp.mine("sample", languages, per_word=4).table.to_csv(table := tmp_path / "colours.csv")
    found = judged(
        "color-specific and probe or needs-encoder", "--corpus", table, languages=languages
    )
    assert found["color-specific"].verdict == "NOT RUN" != found["needs-encoder"].verdict
    assert "adjectives" in found["color-specific"].reason


def test_concepts_that_a_word_list_lacks_are_left_out_and_named(profile, tmp_path):
    texts = {"en": "aunt uncle niece husband", "es": "tía sobrina", "it": "zia zio nipote marito"}
    for code, words in texts.items():
        (tmp_path / f"{code}.txt").write_text(f"{words}\n")
    settings = profile(corpus=str(tmp_path), languages=list(texts), domain="kinship")
    settings = load_profile(str(settings))
    run = Run(Workspace(settings, Cache(tmp_path / "cache")), settings, "geometry")
    study, without_italian = (
        run.shared(GeometryStudy),
        GeometryStudy(run.varied(languages=["en", "es"])),
    )
    study.check()
    for each in study, without_italian:
        assert set(each.lines.table.concept) == {"aunt", "uncle", "husband"}
    (told,) = run.log.departures
    assert "Italian" in told and "“niece”" in told and told.count("“") == 4
