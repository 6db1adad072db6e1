"""The word lists that come with the package. The sentences are model-written."""

import pytest

from replication.corpus.kwic import Matcher
from replication.corpus.words import load_word_list, word_list_files

LISTS = {code: load_word_list(code) for code in word_list_files()}


def test_every_list_starts_with_the_same_eleven_colours():
    assert {next(iter(each.domains)) for each in LISTS.values()} == {"color"}
    (concepts,) = {frozenset(each.domains["color"]) for each in LISTS.values()}
    assert len(concepts) == 11
    with_two_blues = {code for code, each in LISTS.items() if len(each.words("color")) > 11}
    assert with_two_blues == {"el", "it", "ru", "tr", "uk"}


@pytest.mark.parametrize("domain", ["adjective", "kinship", "emotion"])
def test_the_other_domains_have_the_same_concepts_in_three_languages(domain):
    assert len({frozenset(LISTS[code].domains[domain]) for code in ("en", "es", "ru")}) == 1


@pytest.mark.parametrize(
    ("language", "sentence", "lemmas"),
    [
        ("uk", "Біля си́ньої брами серед зелені стоїть блакитне авто.", ["синій", "блакитний"]),
        ("de", "Ein WEISSER Rottweiler liegt auf dem weißen, hellblauen Tuch.", ["weiß", "weiß"]),
        ("fr", "Le peintre mêle l'orange aux roseaux verts.", ["orange", "vert"]),
        ("cs", "Modří ptáci klovou zeleninu mezi zelení.", ["modrý"]),
        ("ro", "Un steag roşu și unul ROȘU flutură peste albia secată.", ["roșu", "roșu"]),
        ("da", "Et lyserødt tæppe dækker det hvide gulv.", ["lyserød", "hvid"]),
        ("fi", "Mustavalkoinen kissa nukkuu violetilla tyynyllä.", ["violetti"]),
        ("hu", "A zöldséges pirosra festette a kaput.", ["piros"]),
        ("en", "Their wives met my sister-in-law with joy.", ["wife", "joy"]),
        ("es", "Mis padres no temen los celos de sus tías.", ["celos", "tía"]),
        ("ru", "Тетя с любовью налила сыновьям вина.", ["тётя", "любовь", "сын"]),
    ],
)
def test_inflected_forms_match_and_lookalikes_do_not(language, sentence, lemmas):
    found = Matcher(LISTS[language], window=10, words_after=0).lines(sentence)
    assert [word.lemma for word, _ in found] == lemmas
