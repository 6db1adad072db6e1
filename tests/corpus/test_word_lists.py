"""Word lists that a user writes."""

import pytest

from replication._storage.cache import Cache
from replication.corpus.corpora import Corpora
from replication.corpus.words import load_word_list
from replication.errors import InputError
from replication.profiles import load_profile

GERMAN = """\
name = "German"
[color]
black = { schwarz = ["schwarz", "schwarze"] }
green = { "grün" = ["grün", "grüne"] }
red = { rot = ["rot", "rote"] }
white = { "weiß" = ["weiß", "weiße"] }
"""


def test_the_bundled_lists_share_eleven_colours_and_split_blue_in_four_languages():
    lists = {code: load_word_list(code) for code in ("en", "es", "ru", "it", "el", "tr")}
    assert len({frozenset(each.color) for each in lists.values()}) == 1
    assert len(lists["en"].color) == 11
    two_blues = {code for code, each in lists.items() if len(each.color["blue"]) == 2}
    assert two_blues == {"ru", "it", "el", "tr"}


def test_a_new_language_is_mined_and_again_when_its_list_changes(mine, folder, tmp_path):
    corpus = folder({"de.txt": "Das grüne Haus steht leer. Ein grünes Auto parkt davor.\n"})

    def forms(word_list):
        profile = load_profile("paper", {"words": str(folder({"de.toml": word_list}, "words"))})
        mined = mine(corpus, language="de", using=Corpora(profile, Cache(tmp_path / "cache")))
        return {line.form for line in mined.lines["grün"]}

    assert forms(GERMAN) == {"grüne"}
    assert forms(GERMAN.replace('"grüne"', '"grüne", "grünes"')) == {"grüne", "grünes"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GERMAN.replace("[color]", "[colour]"), "unknown key 'colour'. Did you mean 'color'"),
        (GERMAN.replace('"rote"', '"Schwarze"'), "is under 'schwarz' and 'rot'. Keep one"),
        (GERMAN.replace('"rote"', '"rot braun"'), "'rot braun' is not one word"),
        (GERMAN.replace('"rote"', '""'), "'' is not one word"),
        (GERMAN.replace("{ rot =", "{ schwarz ="), "'schwarz' is listed twice"),
        (GERMAN.replace('["rot", "rote"]', "[]"), "color.red.rot = .*at least 1"),
        (GERMAN.rpartition("white")[0], "at least 4"),
        ('fold = { "ß" = "b" }\n' + GERMAN, "may only change one letter's case or accents"),
        (GERMAN.encode("cp1252"), "not UTF-8"),
        (GERMAN + "[color]", "not valid TOML.*line 7"),
        ("", "name is missing"),
        (GERMAN.replace("German", ""), "name = ''"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_list_gets_one_line_that_names_it(folder, content, message):
    words = folder({"de.toml": content})
    with pytest.raises(InputError, match=message) as caught:
        load_word_list("de", str(words))
    assert str(caught.value).startswith(f"{words / 'de.toml'}: ")
    assert "\n" not in str(caught.value)


def test_a_language_without_a_list_is_told_where_to_put_one():
    with pytest.raises(InputError, match=r"Choose from el, en, es, it, ru, tr, or put de\.toml"):
        load_word_list("de")


def test_a_words_folder_without_a_list_is_refused(folder):
    with pytest.raises(InputError, match="no word list here"):
        load_word_list("en", str(folder({})))
