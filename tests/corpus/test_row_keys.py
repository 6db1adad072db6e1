"""No result depends on a table's order, its index, its repeats, or when its rows are selected."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import replication as rp
from replication._storage import CHECK
from replication.stats.line_distances import LineDistances

ROWS = [(x, y, f"{y} {x} {at}") for x in ("de", "en", "fi") for y in "abcde" for at in range(5)]
TABLE = pd.DataFrame(ROWS, columns=["language", "concept", "text"]).assign(
    start=0, end=1, number=range(75), tokens=np.arange(75) % 5
)
_RNG = np.random.default_rng(0)
# Each word has a place of its own, and each language lies apart from the others.
PLACES = _RNG.normal(size=(15, 6)).repeat(5, 0) + _RNG.normal(size=(3, 6)).repeat(25, 0)
ARRAYS = PLACES + _RNG.normal(0, 0.5, (2, 75, 6))


def results(lines):
    arrays = ARRAYS[:, lines.table.number]
    vectors = [rp.Vectors.from_array(lines, x, name) for x, name in zip(arrays, "ab", strict=True)]
    table = lines.in_order()
    distances = LineDistances(table, pdist(ARRAYS[0, table.number]))
    return (
        rp.grid(lines, vectors, permutations=19, resamples=20).delta,
        {code: rdm.to_dict() for code, rdm in vectors[0].rdms().items()},
        rp.separation(distances, lines.table.language, permutations=19, resamples=20),
        rp.told_apart(distances, lines.table.language, permutations=19),
    )


INDEXES = {
    "kept": lambda x: x,
    "renumbered": lambda x: x.reset_index(drop=True),
    "reversed": lambda x: x.set_axis(range(len(x))[::-1]),
    "strings": lambda x: x.set_axis([f"row {at}" for at in range(len(x))]),
    "levels": lambda x: x.set_index(["text", "language"], drop=False),
}


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.integers(0, 999), st.sampled_from(list(INDEXES)), st.integers(0, 80), st.booleans())
def test_order_index_repeats_and_the_moment_of_selecting_change_nothing(seed, index, more, sort):
    def wanted(table):
        return (table.number % 7 != seed % 7) & (table.concept != "abcdez"[seed % 6])

    repeats = TABLE.sample(more, replace=True, random_state=seed)
    lines = rp.Lines.from_table(
        INDEXES[index](pd.concat([TABLE, repeats]).sample(frac=1, random_state=seed))
    )
    if sort:
        lines.table = lines.table.sort_values("id", ignore_index=seed % 2 == 0)
    assert (lines.rows.read, lines.rows.used, lines.rows.repeated) == (75 + more, 75, more)
    after, before = lines.where(wanted(lines.table)), rp.Lines.from_table(TABLE[wanted(TABLE)])
    assert results(after) == results(before)
    assert after.first(2).by_word == before.first(2).by_word


def test_the_results_do_depend_on_the_lines():
    whole, part = (results(rp.Lines.from_table(x)) for x in (TABLE, TABLE[1:]))
    assert all(a != b for a, b in zip(whole, part, strict=True))


def test_the_whole_tables_labels_serve_a_selections_diagrams(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    table = rp.mine("sample", ["en", "es"], per_word=1).table.sample(frac=1, random_state=0)
    table = table.reset_index(drop=True)
    lines = rp.Lines.from_table(table).where(table.concept > "g")
    distances = rp.Encoder(CHECK / "xlmr-base").diagrams(lines).distances(dim=0, heads=[(0, 1)])
    assert distances.table.id.equals(table.id[table.concept > "g"])
    by_name, by_series = (
        rp.separation(distances, by, permutations=19, resamples=20)
        for by in ("language", table.language)
    )
    assert by_name == by_series


def values(lines, array):
    return rp.Vectors.from_array(lines, array).values


def test_a_frame_without_an_index_of_its_own_is_never_misaligned():
    shuffled = rp.Lines.from_table(TABLE.sample(frac=1, random_state=0))
    array = ARRAYS[0, shuffled.table.number].astype(np.float32)
    for bare in pd.DataFrame(array), pd.Series(list(array)):
        for lines in shuffled, shuffled.first(2):
            with pytest.raises(rp.InputError, match="ambiguous"):
                values(lines, bare)
    assert np.array_equal(values(shuffled, TABLE.assign(vector=list(ARRAYS[0])).vector), array)
    some = rp.Lines.from_table(TABLE).first(2)
    array = ARRAYS[0, some.table.number].astype(np.float32)
    for frame in pd.DataFrame(array), pd.DataFrame(ARRAYS[0]):
        assert np.array_equal(values(some, frame), array)


UNREAD = np.where(np.arange(75)[:, None] % 5 == 0, np.nan, ARRAYS[0]).astype(np.float32)
FORMS = {
    "zeros": np.nan_to_num(UNREAD),
    "nullable floats": pd.DataFrame(UNREAD).astype("Float32"),
    "a Series of arrays": pd.Series([None if np.isnan(x[0]) else x for x in UNREAD]),
    "a column of lists": pd.Series(UNREAD.tolist()).to_numpy(),
    "a masked array": np.ma.masked_invalid(UNREAD),
}


@pytest.mark.parametrize("form", FORMS)
def test_vectors_in_any_form_have_nan_for_an_unread_line(form, capsys):
    np.testing.assert_array_equal(values(rp.Lines.from_table(TABLE), FORMS[form]), UNREAD)
    assert ("15 of 75 vectors are all 0" in capsys.readouterr().err) == (form == "zeros")


def test_an_edited_table_is_refused():
    lines = rp.Lines.from_table(TABLE)
    lines.table.loc[3, "concept"] = "b"
    with pytest.raises(rp.InputError, match="lost or changed"):
        lines.first(2)


def test_two_untrained_encoders_make_a_grid(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    encoder, lines = rp.Encoder(CHECK / "mbert"), rp.mine("sample", ["en", "es"], per_word=2)
    grid = rp.grid(lines, [encoder.untrained(0), encoder.untrained(1)], resamples=20)
    first, second = (grid.rdms["en", f"{encoder.name}, untrained (seed {x})"] for x in (0, 1))
    assert not first.equals(second)
    with pytest.raises(rp.InputError, match="name is 3; give a bundled name such as 'mbert'"):
        rp.Encoder(3)
