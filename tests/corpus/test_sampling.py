"""The sample of each word's lines, and the bundled corpus."""

from collections import Counter
from importlib.metadata import version

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from support.server import leipzig_archive, sample_texts

from replication.corpus import corpora
from replication.corpus.kwic import Line
from replication.corpus.miner import Reservoir

SORTED = [f"{letter} saw the red door." for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]


def sample(texts, size, key="key"):
    reservoir = Reservoir(size, key)
    for text in texts:
        reservoir.offer(Line(text, 0, 1))
    return [line.text for line in reservoir.sample()]


def test_sorted_sentences_are_sampled_from_first_to_last(mine, folder):
    name = "eng_news_2020_1M.tar.gz"
    corpus = folder({name: leipzig_archive(name, SORTED)})
    draws = [mine(corpus, lines=5, seed=seed).lines["red"] for seed in range(40)]
    assert all(len(set(draw)) == 5 for draw in draws)
    assert {line.text for draw in draws for line in draw} == set(SORTED)


def test_every_line_is_equally_likely_at_every_place_in_the_sample():
    counts = Counter(
        place for seed in range(2600) for place in enumerate(sample(SORTED, 5, f"{seed}/en/red"))
    )
    assert len(counts) == 5 * 26
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_line_repeated_a_hundred_times_is_no_likelier_than_another():
    firsts = [sample(["often"] * 100 + ["once"], 1, str(seed))[0] for seed in range(400)]
    assert chisquare([firsts.count("often"), firsts.count("once")]).pvalue > 0.001


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("abc", max_size=4)), st.integers(1, 8), st.randoms())
def test_a_sample_is_the_start_of_a_larger_one_whatever_the_order(texts, size, random):
    everything = sample(texts, len(texts) + 1)
    assert sorted(everything) == sorted(set(texts))
    assert sample(random.sample(texts, len(texts)), size) == everything[:size]


def test_the_seed_alone_decides_the_sample(mine, folder):
    forwards = folder({"en.txt": "\n".join(SORTED)}, "forwards")
    backwards = folder({"en.txt": "\n".join(reversed(SORTED * 2))}, "backwards")
    assert mine(forwards, lines=5).lines == mine(backwards, lines=5).lines
    assert mine(forwards, lines=5).lines != mine(forwards, lines=5, seed=1).lines


def test_a_word_twice_in_one_window_gives_one_line(mine, folder):
    corpus = folder({"en.txt": "A red hat and a red coat.\n"})
    assert mine(corpus).lines["red"] == [Line("A red hat and a red coat.", 2, 5)]


def test_the_bundled_sample_has_1410_distinct_sentences():
    sentences = [sentence for each in sample_texts().values() for sentence in each]
    assert len(sentences) == len(set(sentences)) == 1410
    assert all(10 <= len(sentence.split()) <= 25 for sentence in sentences)


@pytest.mark.parametrize("language", ["en", "ru", "es", "it", "el", "tr"])
def test_every_bundled_sentence_gives_one_line_with_five_words_after(library, mine, language):
    words = library().words(language)
    expected = {word.lemma: 15 for word in words.words("color")}
    expected |= {word.lemma: 10 for word in words.words("adjective")}
    assert ("adjective" in words.domains) == (language in ("en", "es", "ru"))
    how = {"domains": ("color", "adjective"), "words_after": 5, "compounds": "first"}
    mined = mine("sample", language=language, how=how)
    assert {lemma: len(lines) for lemma, lines in mined.lines.items()} == expected
    assert sum(expected.values()) == len(sample_texts()[language])


def test_a_line_stays_whole_when_splitting_is_off(mine, folder):
    sentence = "Takım 2. yarıda sarı formayla 3. golü attı."
    corpus = folder({"tr.txt": f"{sentence}\nGeldi. Mavi ev.\n"})
    lines = mine(corpus, language="tr", how={"split_sentences": False}).lines
    assert [line.text for line in lines["sarı"] + lines["mavi"]] == [sentence, "Geldi. Mavi ev."]
    assert mine(corpus, language="tr").lines["mavi"] == [Line("Mavi ev.", 0, 4)]


@pytest.mark.parametrize("part", ["sentencex", "regex", "unicode", "stage"])
def test_a_new_version_of_what_shapes_the_lines_mines_them_again(mine, tmp_path, monkeypatch, part):
    def entries():
        mine("sample")
        return len([path for path in tmp_path.glob("cache/lines/*/*") if not path.suffix])

    assert (entries(), entries()) == (1, 1)
    if part == "unicode":
        monkeypatch.setattr(corpora.unicodedata, "unidata_version", "99")
    elif part == "stage":
        monkeypatch.setattr(corpora, "MINING_VERSION", 99)
    else:
        monkeypatch.setattr(corpora, "version", lambda name: "99" * (name == part) + version(name))
    assert entries() == 2
