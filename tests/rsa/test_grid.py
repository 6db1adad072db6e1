"""A user's own lines, vectors and RDMs, through the geometry paper's analysis."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import replication as rp
from replication._storage import CHECK
from replication._storage.records import detach
from replication.rsa import sample
from replication.suite.run_folder import read_report

QUICK = {"permutations": 99, "resamples": 20}
LANGUAGES, CONCEPTS = ["de", "en", "fi", "no", "sv"], list("abcdefg")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "grid-cache"))


@pytest.fixture
def table():
    rows = [(x, y, f"{y} {x} {at}") for x in LANGUAGES for y in CONCEPTS for at in range(6)]
    found = pd.DataFrame(rows, columns=["language", "concept", "text"]).assign(start=0, end=1)
    return found.assign(tokens=7).set_axis([f"row {at}" for at in found.index])


def array(table, seed, world=0):
    """Each word has a place of its own, which readers of one `world` share."""
    word = table.groupby(["language", "concept"]).ngroup()
    places = np.random.default_rng(world).normal(size=(word.max() + 1, 8))
    noise = np.random.default_rng([seed, 1]).normal(0, 0.5, (len(table), 8))
    return pd.DataFrame(places[word] + noise, table.index)


def grid_of(table, arrays=None):
    lines, arrays = rp.Lines.from_table(table), arrays or [array(table, x) for x in (0, 1)]
    return rp.grid(
        lines, [rp.Vectors.from_array(lines, x, f"v{at}") for at, x in enumerate(arrays)], **QUICK
    )


def test_a_planted_effect_is_found_and_carried_only_by_a_reading_that_has_it(table):
    grid = grid_of(table)
    lines = grid.sample.lines
    same, other = (rp.Vectors.from_array(lines, array(table, 2, world)) for world in (0, 1))
    assert min(grid.delta.low, grid.signature.low, grid.carried_by(same).low) > 0
    assert grid.carried_by(other).low < 0 < grid.carried_by(other).high
    assert grid.prototypes.language_hit.all() and grid.reliability.estimate > 0.8
    rho = rp.compare_rdms(grid.rdms["en", "v0"], grid.rdms["no", "v1"], **QUICK)
    assert grid.correlations.loc[("en", "v0"), ("no", "v1")] == pytest.approx(rho.estimate)
    pd.testing.assert_frame_equal(
        grid.rdms["en", "v0"], grid.sample.vectors[0].rdms()["en"], atol=1e-5
    )


def test_an_undefined_rdm_does_not_make_the_first_language_everyones_nearest(table):
    flat = array(table, 1)
    flat[table.language == "fi"] = 1.0
    grid = grid_of(table, [array(table, 0), flat])
    assert grid.language_accuracy.estimate is None
    with pytest.raises(rp.UnavailableError, match=re.escape("('fi', 'v1')")):
        _ = grid.prototypes


def other_lines(table):
    return table.assign(text=table.text + " again")


def test_own_rdms_go_in_by_label_and_what_they_lack_is_named(table, capsys):
    grid = grid_of(table)
    own = vectors_of(other_lines(table), array(table, 2)).rdms()
    turned = {code: rdm.iloc[::-1] for code, rdm in reversed(own.items())}
    assert grid.carried_by(turned) == grid.carried_by(own) and grid.carried_by(own).low > 0
    fewer = grid.carried_by({x: own[x].drop(index="c", columns="c") for x in ("en", "fi")})
    assert (
        fewer.estimate > 0.4 and fewer.low is None and ": c, de, no, sv" in capsys.readouterr().err
    )


def test_rdms_of_the_grids_own_lines_are_refused_as_their_noise_would_be_a_signature(table):
    grid, mixed = grid_of(table), pd.concat([table[::2], other_lines(table[1::2])])
    given = [
        vectors_of(table, array(table, 2)).rdms(),
        vectors_of(mixed, array(mixed, 2)).rdms(),
        {code: grid.rdms[code, "v0"] for code in LANGUAGES},
    ]
    for rdms in given:
        with pytest.raises(rp.InputError, match=r"\['de'\] is made from lines of this grid"):
            grid.carried_by({code: rdm.iloc[1:, 1:] for code, rdm in rdms.items()})


def test_two_encoders_of_one_name_are_told_a_remedy_that_works():
    lines, (a, b) = (
        rp.mine("sample", ["en", "es"], per_word=2),
        map(rp.Encoder, [CHECK / "mbert"] * 2),
    )
    with pytest.raises(rp.InputError, match="set the `name`"):
        rp.grid(lines, [a, b], **QUICK)
    b.name = "again"
    assert list(rp.grid(lines, [a, b], **QUICK).rdms)[1] == ("en", "again")


def test_draws_in_many_batches_give_what_one_batch_gives(table, monkeypatch):
    table = pd.concat([table.assign(text=table.text + x) for x in "xyz"], ignore_index=True)
    grid = grid_of(table[table.language < "f"])
    usual = grid.sample.completed(grid.data).model_dump()
    monkeypatch.setattr(sample, "_DISTANCES_AT_ONCE", 4000)
    found = grid.sample.completed(grid.sample.headline()).model_dump()
    arrays = [{}, {}]
    assert detach(found, arrays[0]) == detach(usual, arrays[1]) and usual["fifths"]
    for name, values in arrays[0].items():
        np.testing.assert_allclose(values, arrays[1][name], atol=1e-5)


def test_comparing_rdms_does_not_depend_on_the_order_of_their_rows(table):
    a, b = (vectors_of(table, array(table, 0, world)).rdms()["en"] for world in (0, 1))
    usual = rp.compare_rdms(a, b, **QUICK)
    assert rp.compare_rdms(a.iloc[::-1], b.iloc[:, ::-1], **QUICK) == usual and 0.01 < usual.p < 1


def test_comparing_rdms_in_parts_gives_what_one_part_gives(table, monkeypatch):
    a, b = (vectors_of(table, array(table, 0, world)).rdms()["en"] for world in (0, 1))
    usual = rp.compare_rdms(a, b, **QUICK).model_dump()
    monkeypatch.setattr("replication.stats.correlation._PAIRS_AT_ONCE", 100)
    monkeypatch.setattr("replication.stats.bootstrap._RANKS_AT_ONCE", 100)
    assert rp.compare_rdms(a, b, **QUICK).model_dump() == pytest.approx(usual)


def test_the_order_of_a_table_changes_no_result(table):
    arrays = [array(table, x) for x in (0, 1)]
    usual, mixed = grid_of(table, arrays), table.sample(frac=1, random_state=0)
    assert list(rp.Lines.from_table(mixed).table.index) == list(mixed.index)
    turned = mixed.set_axis(np.random.default_rng(0).permutation(len(mixed)))
    english = rp.Lines.from_table(turned).first(50).where(turned.language == "en")
    assert set(english.table.language) == {"en"}
    for given in (arrays, [x.loc[mixed.index].to_numpy() for x in arrays]):
        found = grid_of(mixed, given)
        assert (found.delta, found.signature) == (usual.delta, usual.signature)


@pytest.mark.filterwarnings("ignore:The inplace")
def test_a_table_may_be_sorted_in_place_but_not_cut(table):
    lines = rp.Lines.from_table(table)
    vectors, english = rp.Vectors.from_array(lines, array(table, 0)), lines.table.language == "en"
    before = vectors.rdms()["en"]
    lines.table.sort_values("id", inplace=True)
    np.testing.assert_allclose(vectors.values, array(table, 0).loc[lines.table.index], atol=1e-6)
    assert vectors.rdms()["en"].equals(before) and set(lines.where(english).table.language) == {
        "en"
    }
    lines.table.reset_index(drop=True, inplace=True)
    assert vectors.rdms()["en"].equals(before) and set(lines.first(2).table.tokens) == {7}
    lines.table.drop(index=0, inplace=True)
    with pytest.raises(rp.InputError, match="lost or changed"):
        vectors.rdms()


def test_assigned_vectors_are_honoured():
    vectors = rp.Encoder(CHECK / "mbert").vectors(rp.mine("sample", ["en"], per_word=2))
    before, own = vectors.rdms()["en"], np.random.default_rng(0).normal(size=(22, 3))
    vectors.values[:2] *= -1
    assert not vectors.rdms()["en"].equals(before)
    vectors.values = own
    assert vectors.rdms()["en"].equals(rp.Vectors.from_array(vectors.lines, own).rdms()["en"])


def test_unread_lines_are_dropped_and_a_concept_that_a_language_lacks_is_named(table, capsys):
    arrays = [array(table, x) for x in (0, 1)]
    arrays[1][(table.language == "fi") & (table.concept == "c")] = np.nan
    found, told = grid_of(table, arrays), capsys.readouterr().err
    assert "6 unread" in told and "“c”" in told and "Finnish" in told
    assert (
        found.delta
        == grid_of(table[table.concept != "c"], [x[table.concept != "c"] for x in arrays]).delta
    )


def test_a_lines_influence_is_what_leaving_it_out_changes(table):
    arrays = [array(table, x) for x in (0, 1)]
    arrays[0].loc["row 50"] = 30.0
    grid = grid_of(table, arrays)
    without = grid_of(table.drop("row 50"), [x.drop("row 50") for x in arrays])
    assert grid.influence.influence.idxmin() == "row 50"
    assert grid.influence.influence["row 50"] == pytest.approx(
        grid.delta.estimate - without.delta.estimate
    )
    assert pickle.loads(pickle.dumps(grid)).signature == grid.signature


def test_a_run_gives_the_same_effects_and_each_layer_has_its_delta(command, tmp_path):
    command(
        "run", "--profile", "check", "-k", "over-encoder", "--lines-per-word", 3, "--out", "run"
    )
    (claim,) = read_report(tmp_path / "run").claims
    lines = rp.mine("sample", ["en", "ru", "es", "it", "el", "tr"], per_word=3)
    layers = {"mbert": 8, "xlmr-base": 8, "mmbert": 15}
    grid = rp.grid(
        lines, [rp.Encoder(CHECK / x).vectors(lines, k) for x, k in layers.items()], **QUICK
    )
    for ours, theirs in ((grid.delta, claim.parts[0]), (grid.signature, claim.effect("signature"))):
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))
    two = rp.grid(lines.first(2), [CHECK / "mbert", CHECK / "xlmr-base"], **QUICK)
    assert len(two.by_layer) == 13 and two.by_layer.delta[8] == pytest.approx(two.delta.estimate)


@pytest.mark.parametrize(("separator", "name"), [(",", "a.csv"), (";", "a.csv"), ("\t", "a.tsv")])
def test_a_saved_table_gives_the_same_lines(table, tmp_path, separator, name):
    table.loc["row 0", "text"] = 'NA, "b"; c'
    saved = table.rename(columns=str.upper).to_csv(
        sep=separator, index=False, lineterminator="\r\n"
    )
    (tmp_path / name).write_bytes((saved + separator * 5 + "\r\n").encode("utf-8-sig"))
    assert rp.Lines.from_table(tmp_path / name).by_word == rp.Lines.from_table(table).by_word


def changed(table, column, value):
    return table.assign(
        **{column: table[column].astype(object).mask(table.index == "row 3", value)}
    )


def vectors_of(table, values):
    return rp.Vectors.from_array(rp.Lines.from_table(table), values)


MISTAKES = {
    "row row 3: end is 99": lambda x: rp.Lines.from_table(changed(x, "end", 99)),
    "start is -1": lambda x: rp.Lines.from_table(changed(x, "start", -1)),
    "start is 0.5": lambda x: rp.Lines.from_table(changed(x, "start", 0.5)),
    "takes in a space": lambda x: rp.Lines.from_table(changed(x, "text", " a de 3")),
    "concept is nan": lambda x: rp.Lines.from_table(changed(x, "concept", np.nan)),
    "give it one 'start'": lambda x: rp.Lines.from_table(x.drop(columns="start")),
    "table is a NoneType": lambda x: rp.Lines.from_table(None),
    "shape (3, 8)": lambda x: vectors_of(x, np.ones((3, 8))),
    "row 2, is partly NaN": lambda x: vectors_of(x, array(x, 0).mask(np.eye(210, 8, -2) > 0)),
    "real numbers": lambda x: vectors_of(x, x),
    "index is not that": lambda x: vectors_of(x, array(x, 0).reset_index(drop=True)),
    "'own' twice": lambda x: rp.grid((v := vectors_of(x, array(x, 0))).lines, [v, v]),
    "holds a ndarray": lambda x: rp.grid(rp.Lines.from_table(x), [np.ones(2)] * 2),
    "number of languages in lines is 1": lambda x: grid_of(x[x.language == "en"]),
    "give {language: RDM}": lambda x: (g := grid_of(x)).carried_by(g.rdms["en", "v0"]),
    "no layers": lambda x: grid_of(x).by_layer,
    "has the keys ['xx']": lambda x: grid_of(x).carried_by({"xx": pd.DataFrame(squareform([1.0]))}),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(table, message):
    with pytest.raises(rp.InputError, match=re.escape(message)):
        MISTAKES[message](table)


def test_an_effect_prints_as_a_paper_would_have_it():
    effect = rp.Effect(name="x", estimate=0.611, low=0.43, high=0.7449, p=0.001).called("x", "ρ")
    assert str(effect) == "ρ = .61 [.43, .74], p = .001"
    assert str(rp.Effect(name="S", estimate=-0.00581)) == "S = -.0058"
