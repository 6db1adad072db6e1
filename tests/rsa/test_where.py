"""Which languages, encoders and pairs an effect lies in: known answers, and the intervals."""

import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

import replication as rp
from replication.rsa.analysis import Grid
from replication.rsa.cells import Geometry

LANGUAGES, CONCEPTS, LINES, WIDTH = ["de", "en", "fi", "no", "sv", "tr"], list("abcdefghi"), 12, 24


@pytest.fixture(scope="module")
def lines():
    places = product(LANGUAGES, CONCEPTS, range(LINES))
    rows = [(x, y, f"{y} {x} {at}", 0, 1) for x, y, at in places]
    columns = ["language", "concept", "text", "start", "end"]
    return rp.Lines.from_table(pd.DataFrame(rows, columns=columns))


def patterns(seed=0):
    """(language, concept, width): each language has places of its own for the concepts."""
    return np.random.default_rng(seed).normal(size=(len(LANGUAGES), len(CONCEPTS), WIDTH))


def grid_of(lines, centres, seed=0, noise=1.0, tokenizers="xyz", resamples=40):
    """An encoder for each of `centres`. Half of a line's noise is the same in all of them."""
    rng, shape = np.random.default_rng([seed, 1]), (len(lines), WIDTH)
    common = rng.normal(size=shape)
    arrays = [
        np.repeat(x.reshape(-1, WIDTH), LINES, 0) + noise * (common + rng.normal(size=shape)) / 2
        for x in centres
    ]
    vectors = [
        rp.Vectors.from_array(lines, x, name, tokenizer=tokenizer)
        for x, name, tokenizer in zip(arrays, "xyz", tokenizers, strict=False)
    ]
    return rp.grid(lines, vectors, resamples=resamples, permutations=9, seed=seed)


def stored(halves, tokenizers, concepts="abcd"):
    """A grid without vectors, from (half, language, encoder, pair) RDMs."""
    _, languages, encoders, pairs = halves.shape
    names, whole = list("xyz"[:encoders]), halves.mean(0).reshape(-1, pairs)
    ranks = np.random.default_rng(0).random((8, *whole.shape)).argsort() + 1
    data = Geometry(
        languages=LANGUAGES[:languages],
        encoders=names,
        families=names,
        tokenizers=list(tokenizers),
        concepts=list(concepts),
        lines=[[2] * len(concepts)] * languages,
        rdms=whole,
        resampled_ranks=(2 * ranks).astype(np.uint16),
        split_half_correlations=np.zeros((9, len(whole), len(whole))),
        split_half_rdms=halves.reshape(2, -1, pairs),
    )
    return Grid(data)


def covers_zero(table):
    return (table.low <= 0) & (table.high >= 0)


def test_the_language_with_no_pattern_is_found(lines):
    centres = patterns()
    centres[LANGUAGES.index("fi")] = 0
    grid = grid_of(lines, [centres] * 2)
    table = grid.by_language
    assert list(table) == ["own", "other", "signature", "low", "high"]
    assert list(table.index[covers_zero(table)]) == ["fi"] and table.drop("fi").low.min() > 0
    assert table.signature.mean() == pytest.approx(grid.signature.estimate)


def test_two_languages_with_one_pattern_are_the_most_alike(lines):
    centres = patterns()
    centres[LANGUAGES.index("no")] = centres[LANGUAGES.index("sv")]
    alike = grid_of(lines, [centres] * 2).language_similarity.stack()
    assert alike[[a < b for a, b in alike.index]].idxmax() == ("no", "sv")


def test_the_encoder_of_noise_among_three_is_found(lines, capsys):
    grid = grid_of(lines, [patterns(), 0 * patterns(), patterns()])
    table = grid.by_encoder
    assert list(table) == ["signature", "low", "high", "reliability"]
    assert list(table.index[covers_zero(table)]) == ["y"]
    assert table.reliability["y"] < 0.3 and table.reliability.drop("y").min() > 0.8
    assert table.signature.mean() == pytest.approx(grid.signature.estimate)
    assert table.reliability.mean() == pytest.approx(grid.reliability.estimate)
    assert not table.attrs["note"] and "tokenizers" not in capsys.readouterr().err


def test_two_tokenizers_cannot_single_out_an_encoder_and_it_says_so(lines, capsys):
    grid = grid_of(lines, [0 * patterns(), patterns(), patterns()], tokenizers="xyy")
    assert "two tokenizers" in grid.encoder_table().attrs["note"] and not capsys.readouterr().err
    assert covers_zero(grid.by_encoder).all() and "two tokenizers" in capsys.readouterr().err


@pytest.mark.parametrize("against", [None, "en"])
def test_the_displaced_pair_comes_first(lines, against):
    centres = np.repeat(patterns()[:1], len(LANGUAGES), 0)
    centres[:, 5] = -centres[:, 2]  # c and f are opposites, but neighbours in Turkish
    centres[LANGUAGES.index("tr"), [2, 5]] += 9 * np.eye(WIDTH)[0]
    table = grid_of(lines, [centres] * 2).pairs("tr", against)
    assert list(table) == ["shift", "low", "high", "x", "y"] and table.index[0] == ("c", "f")
    assert table["high"].iloc[0] < -0.8 and table["shift"].abs().round(9).is_monotonic_decreasing


def test_by_hand():
    up = np.arange(6.0)
    swapped = up[[1, 0, 2, 3, 4, 5]]  # ρ with `up` is 1 − 6·2/(6·35)
    rho = 33 / 35
    rdms = np.array([[up, up], [swapped, swapped], [-up, -up]])
    grid = stored(np.stack([rdms, rdms]), "xy")
    expected = [[1, rho, -1], [rho, 1, -rho], [-1, -rho, 1]]
    assert grid.language_similarity.to_numpy() == pytest.approx(np.array(expected))
    assert grid.by_language.loc["de"].tolist() == pytest.approx([1, -1 / 35, *[36 / 35] * 3])
    assert grid.pairs("de", "en")["shift"].head(3).tolist() == pytest.approx([-0.2, 0.2, 0])
    assert grid.pairs("de")["shift"]["a", "b"] == pytest.approx(0 - (0.2 + 1) / 2)


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(2, 4))
def test_the_tables_equal_loops_over_scipys_correlations_and_pandas_ranks(seed, count):
    halves = np.random.default_rng(seed).normal(size=(2, count, 3, 10))
    grid = stored(halves, "xyy", "abcde")

    def rho(a, b):
        ways = product((0, 1), [(0, 1), (0, 2), (1, 0), (2, 0)])
        return np.mean([spearmanr(halves[h, a, e], halves[1 - h, b, f])[0] for h, (e, f) in ways])

    expected = np.array([[rho(a, b) for b in range(count)] for a in range(count)])
    assert grid.language_similarity.to_numpy() == pytest.approx(expected)
    assert grid.by_language.signature.mean() == pytest.approx(grid.signature.estimate)
    ranks = [(pd.DataFrame(x.T, combinations("abcde", 2)).rank() - 1) / 9 for x in halves.mean(0)]
    shifts = ranks[0] - sum(ranks[1:]) / (count - 1)
    found = grid.pairs("de").sort_index()
    assert found[["x", "y", "z"]].to_numpy() == pytest.approx(shifts.to_numpy())
    assert found["shift"].to_numpy() == pytest.approx(shifts.mean(axis=1).to_numpy())


def test_on_noise_the_intervals_cover_zero_at_about_their_rate(lines):
    grids = [grid_of(lines, [0 * patterns()] * 2, seed) for seed in range(25)]
    assert 0.9 < covers_zero(pd.concat(x.by_language for x in grids)).mean() < 0.995
    assert 0.92 < covers_zero(pd.concat(x.pairs("tr") for x in grids)).mean() < 0.98


def test_a_language_without_an_rdm_is_left_out_as_the_signature_leaves_it_out():
    halves = np.random.default_rng(0).normal(size=(2, 4, 2, 6))
    halves[0, 1, 0] = np.nan
    grid = stored(halves, "xy")
    assert list(grid.by_language.dropna().index) == ["de", "fi", "no"]
    assert grid.by_language.signature.mean() == pytest.approx(grid.signature.estimate)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["xx"], "language is 'xx'; give one of 'de', 'en', 'fi'"),
        (["de", "English"], "against is 'English'; give one of 'en', 'fi'"),
        (["de", "de"], "against is 'de'; give one of 'en', 'fi'"),
    ],
)
def test_an_unknown_language_is_refused_with_the_choices(arguments, told):
    with pytest.raises(rp.InputError, match=told):
        stored(np.random.default_rng(0).normal(size=(2, 3, 2, 6)), "xy").pairs(*arguments)


@pytest.mark.parametrize("name", ["by_layer", "influence"])
def test_what_needs_vectors_says_so(name):
    grid = stored(np.random.default_rng(0).normal(size=(2, 3, 2, 6)), "xy")
    with pytest.raises(rp.UnavailableError, match=r"vectors.*rp\.grid"):
        getattr(grid, name)


@pytest.mark.parametrize("run", ["open", Path(__file__).parents[1] / "stored" / "0.1.0"])
def test_a_stored_run_of_any_release_has_tables_that_average_to_its_signature(run):
    grid = rp.load_run(run).grid
    assert type(grid) is Grid and grid.pairs("en").notna().all(axis=None)
    for table in grid.by_language, grid.encoder_table():
        assert table.signature.mean() == pytest.approx(grid.signature.estimate)
        assert (table.low < table.signature).all() and (table.signature < table.high).all()


def test_a_stored_runs_languages_need_none_of_the_slow_imports():
    program = "import sys, replication as rp; rp.load_run('open').grid.by_language"
    program += "; print(*{'numba', 'scipy', 'torch'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", program], text=True).strip()
