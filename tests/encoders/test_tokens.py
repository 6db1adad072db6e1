"""Finding the target's pieces, with each of the five kinds of tokenizer."""

import numpy as np
import pytest
import regex
from support.encoders import PAPER

from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.corpus.kwic import Line
from replication.encoders.model import Model
from replication.encoders.tokens import tokenization
from replication.encoders.vector_cache import CachedVectors

pytestmark = pytest.mark.parametrize("name", list(PAPER))
# A Unigram model matches its own special pieces in plain text, so such a line is dropped.
_XLMR = ("<s>", "</s>", "<mask>", "<pad>")
UNIGRAM_PIECES = {"xlmr-base": _XLMR, "xlmr-large": _XLMR, "mdeberta": ("[SEP]",)}


@pytest.fixture(scope="module")
def sample_lines():
    """The sample's sentences, each with its longest word as the target."""
    texts = [x for path in SAMPLE.glob("*.txt") for x in path.read_text("utf-8").splitlines()]
    longest = [max(regex.finditer(r"\p{L}+", x), key=lambda word: len(word[0])) for x in texts]
    return [Line(text, *word.span()) for text, word in zip(texts, longest, strict=True)]


def spelt(tokens):
    return "".join(tokens.pieces[at - 1].lstrip("#▁") for at in tokens.target)


def test_the_targets_pieces_spell_it_in_every_sample_line(tokenizer_of, sample_lines, name):
    found = [spelt(tokens) for tokens in tokenizer_of(name)(sample_lines, 256)]
    assert len(found) > 1000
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
    vectors, pieces = CachedVectors(model, 16, (1, "mean")).of("en", lines)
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


def test_a_target_read_as_the_unknown_token_is_unreadable(tokenizer_of, name):
    inside, beside = tokenizer_of(name)([Line("a r😀d car", 2, 5), Line("a red 😀 car", 2, 5)], 64)
    assert (inside is None) == (name != "mmbert")  # which spells an unknown character in bytes
    assert spelt(beside) == "red"
    [glued] = tokenizer_of(name)([Line("a red😀 car", 2, 5)], 64)
    assert glued is None if name == "mbert" else spelt(glued) == "red"


def test_words_are_counted_whatever_marks_their_pieces(tokenizer_of, name):
    [tokens] = tokenizer_of(name)([Line("the kırmızısını Это", 4, 15)], 64)
    pieces = len(tokens.pieces)
    assert pieces > 3
    assert tokenization(tokens) == [pieces + 2, pieces / 3, 1 - 3 / pieces, len(tokens.target)]


def test_a_line_needs_a_token_but_no_target(tokenizer_of, name):
    whole, empty = tokenizer_of(name)([Line("the red", 0, 0), Line("", 0, 0)], 64)
    assert (whole.target, whole.words, empty) == ([], 2, None)
