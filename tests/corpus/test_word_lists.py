"""Word lists that a user writes."""

import pytest

import replication as rp
from replication._storage import DATA
from replication.corpus.words import load_word_list, whole_text
from replication.errors import InputError

GERMAN = """\
name = "German"
[color]
black = { schwarz = ["schwarz", "schwarze"] }
green = { "grün" = ["grün", "grüne"] }
red = { rot = ["rot", "rote"] }
white = { "weiß" = ["weiß", "weiße"] }
"""
FRUIT = """\
[fruit]
apple = { apple = ["apple"] }
fig = { fig = ["fig"] }
orange = { orange = ["orange", "oranges"] }
pear = { pear = ["pear", "pears"] }
"""
ENGLISH = (DATA / "words" / "en.toml").read_text(encoding="utf-8")


def test_the_bundled_lists_share_eleven_colours_and_split_blue_in_four_languages():
    lists = {code: load_word_list(code) for code in ("en", "es", "ru", "it", "el", "tr")}
    assert len({frozenset(each.domains["color"]) for each in lists.values()}) == 1
    assert len(lists["en"].domains["color"]) == 11
    two_blues = {code for code, each in lists.items() if len(each.domains["color"]["blue"]) == 2}
    assert two_blues == {"ru", "it", "el", "tr"}


def test_a_new_language_is_mined_and_again_when_its_list_changes(mine, folder):
    corpus = folder({"de.txt": "Das grüne Haus steht leer. Ein grünes Auto parkt davor.\n"})

    def forms(word_list):
        mined = mine(corpus, language="de", words=folder({"de.toml": word_list}, "words"))
        return {line.form for line in mined.lines["grün"]}

    assert forms(GERMAN) == {"grüne"}
    assert forms(GERMAN.replace('"grüne"', '"grüne", "grünes"')) == {"grüne", "grünes"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GERMAN + '[colour.pink]\nrosa = ["rosa"]', "under 'colour'. Did you mean 'color'"),
        ("elision = true\n" + GERMAN, "unknown key 'elision'. Did you mean 'elisions'"),
        ('folds = { "ä" = "a" }\n' + GERMAN, "unknown key 'folds'. Did you mean 'fold'"),
        ('comon = ["und"]\n' + GERMAN, "unknown key 'comon'. Did you mean 'common'"),
        (GERMAN.replace("name", "Name"), "unknown key 'Name'. Did you mean 'name'"),
        (GERMAN.replace('"rote"', '"Schwarze"'), "is under 'schwarz' and 'rot'. Keep one"),
        (GERMAN.replace('"rote"', '"rot, braun"'), "'rot, braun' is not"),
        ("extends = true\n" + GERMAN, "no bundled list"),
        ('extends = "en"\n' + GERMAN, "extends = 'en'. Write true"),
        (GERMAN.replace('"rote"', '""'), "'' is not"),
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
    words = folder({"xx.toml": content})
    with pytest.raises(InputError, match=message) as caught:
        load_word_list("xx", str(words))
    assert str(caught.value).startswith(f"{words / 'xx.toml'}: ")
    assert "\n" not in str(caught.value)


def test_a_language_without_a_list_is_told_where_to_put_one():
    with pytest.raises(InputError, match=r"Choose from .*en, es.* put xx\.toml"):
        load_word_list("xx")


def test_a_list_extends_the_bundled_one_and_is_stored_whole(folder):
    own = 'extends = true\n[color.gray]\ngrey = ["grey"]\n' + FRUIT
    path = folder({"EN.toml": own}, "words") / "EN.toml"
    words, bundled = load_word_list("en", str(path.parent)), load_word_list("en")
    assert (words.name, words.common) == (bundled.name, bundled.common)
    assert list(words.domains) == [*bundled.domains, "fruit"]
    assert words.domains["color"] == bundled.domains["color"] | {"gray": {"grey": ["grey"]}}
    stored = load_word_list("en", str(folder({"en.toml": whole_text(path)}, "stored")))
    assert "extends" not in whole_text(path)
    assert stored.model_dump_json() == words.model_dump_json()


def test_one_word_gives_its_lines_to_both_its_concepts(folder):
    own = GERMAN + 'blue = { "grün" = ["grüne", "grün"] }'
    words, corpus = folder({"de.toml": own}, "words"), folder({"de.txt": "Das grüne Haus."})
    lines = rp.mine(corpus, ["de"], words=words)
    assert list(lines.table.concept) == ["green", "blue"]
    assert set(lines.table.text) == {"Das grüne Haus."}
    assert lines.files["de"][0].hits == 1


def test_a_words_folder_without_a_list_is_refused(folder):
    with pytest.raises(InputError, match="no word list here"):
        load_word_list("en", str(folder({})))


def test_a_list_may_hold_any_domain_and_no_colours(library, mine, folder):
    run = library(words=folder({"en.toml": 'name = "English"\n' + FRUIT}, "words"))
    words = run.words("en")
    assert list(words.domains) == ["fruit"]
    assert words.domains["fruit"]["pear"] == {"pear": ["pear", "pears"]}
    assert words.words("color") == []
    words.require("fruit")
    with pytest.raises(
        InputError, match=r"no domain 'color'\. Choose from fruit.*extends.*--study"
    ):
        words.require("color")
    mined = mine(folder({"en.txt": "Two red pears."}), using=run, how={"domains": ("fruit",)})
    assert [line.form for lines in mined.lines.values() for line in lines] == ["pears"]


def test_a_list_with_few_adjectives_loads_but_they_cannot_be_compared(folder):
    content = GERMAN + '[adjective.old]\nalt = ["alt"]'
    words = load_word_list("de", str(folder({"de.toml": content})))
    assert [word.lemma for word in words.words("adjective")] == ["alt"]
    with pytest.raises(InputError, match=r"1 concept\(s\) under 'adjective'. List at least 4"):
        words.require("adjective")


@pytest.mark.parametrize("domains", [("color",), ("fruit",), ("color", "fruit")])
def test_a_form_may_belong_to_two_domains(mine, folder, domains):
    words = folder({"en.toml": ENGLISH + FRUIT}, "words")
    mined = mine(folder({"en.txt": "Two oranges."}), words=words, how={"domains": domains})
    assert [line.form for line in mined.lines["orange"]] == ["oranges"]


def test_one_word_with_two_sets_of_forms_is_not_mined_for_both_domains_at_once(mine, folder):
    words = folder({"en.toml": ENGLISH + FRUIT.replace('"orange", ', "")}, "words")
    with pytest.raises(InputError, match="gives 'orange' other forms under 'fruit'"):
        mine("sample", words=words, how={"domains": ("color", "fruit")})


@pytest.mark.parametrize(("key", "count"), [("", 1), ("first_of_compound = false", 0)])
def test_a_users_english_list_takes_compounds_unless_it_says_not_to(mine, folder, key, count):
    words = folder({"en.toml": ENGLISH.replace("first_of_compound = true", key)}, "words")
    corpus = folder({"en.txt": "The yellow-haired boy wore red."})
    assert len(mine(corpus, words=words, how={"compounds": "first"}).lines["yellow"]) == count


def test_the_hidden_files_that_macos_adds_are_not_word_lists(library, folder):
    words = folder({"de.toml": GERMAN, "._de.toml": b"\0\5\xff"})
    assert library(words=words).words("de").name == "German"
