"""Finding the target's pieces, with each of the five kinds of tokenizer."""

import numpy as np
import pytest

from replication._storage.cache import Cache
from replication.corpus.corpora import Corpora
from replication.corpus.kwic import Line
from replication.encoders.model import Model
from replication.encoders.vectors import Vectors
from replication.profiles import load_profile, paper_encoders

pytestmark = pytest.mark.parametrize("name", list(paper_encoders()))
# A Unigram model matches its own special pieces in plain text, so such a line is dropped.
_XLMR = ("<s>", "</s>", "<mask>", "<pad>")
UNIGRAM_PIECES = {"xlmr-base": _XLMR, "xlmr-large": _XLMR, "mdeberta": ("[SEP]",)}


@pytest.fixture(scope="module")
def sample_lines(tmp_path_factory):
    profile = load_profile("sample")
    library = Corpora(profile, Cache(tmp_path_factory.mktemp("cache")))
    recipes = [
        library.recipe(profile.geometry, language, ("color",), 15, 0)
        for language in profile.geometry.languages
    ]
    mined = [library.mine("sample", recipe).lines for recipe in recipes]
    return [line for words in mined for lines in words.values() for line in lines]


def spelt(tokens):
    return "".join(tokens.pieces[at - 1].lstrip("#▁") for at in tokens.target)


def test_the_targets_pieces_spell_it_in_every_sample_line(tokenizer_of, sample_lines, name):
    found = [spelt(tokens) for tokens in tokenizer_of(name)(sample_lines, 256)]
    assert len(found) == 1050
    assert found == [line.form for line in sample_lines]


def test_a_bare_space_piece_is_no_part_of_the_word(tokenizer_of, name):
    [tokens] = tokenizer_of(name)([Line("the Это", 4, 7)], 64)
    assert name == "mbert" or "▁" in tokens.pieces
    assert [tokens.pieces[at - 1].lstrip("#") for at in tokens.target] == ["Э", "то"]


def test_a_target_is_read_only_if_all_of_it_is_within_the_limit(tokenizer_of, name):
    line, tokenize = Line("the old and the kırmızısını again", 16, 27), tokenizer_of(name)
    [whole] = tokenize([line], 64)
    assert len(whole.target) > 1
    enough = whole.target[-1] + 2  # the closing special token counts
    assert tokenize([line], enough)[0].target == whole.target
    assert tokenize([line], enough - 1) == tokenize([line], 4) == [None]


def test_a_line_past_the_limit_is_counted_and_has_no_vector(checkpoints, tmp_path, name):
    model = Model(name, checkpoints[name], Cache(tmp_path), "cpu", False)
    lines = [Line("the " * 20 + "red", 80, 83), Line("the red", 4, 7)]
    vectors, pieces = Vectors(model, 16, (1, "mean")).of(lines)
    assert pieces.tolist() == [0, 1]
    assert np.isnan(vectors[0]).all()
    assert np.isfinite(vectors[1]).all()


@pytest.mark.parametrize("literal", ["[MASK]", "[SEP]", "<s>", "</s>", "<mask>", "<pad>", "<bos>"])
def test_text_that_spells_a_special_token_never_becomes_one(tokenizer_of, name, literal):
    [tokens] = tokenizer_of(name)([Line(f"a red {literal} hat", 2, 5)], 64)
    if literal in UNIGRAM_PIECES.get(name, ()):
        assert tokens is None
    else:
        assert literal not in tokens.pieces
        assert len(tokens.pieces) > 5
        assert spelt(tokens) == "red"
