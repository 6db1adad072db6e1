"""Finding words and cutting their windows. Every sentence here is model-written."""

import re
import unicodedata
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replication.corpus.kwic import Line, Matcher, Recipe
from replication.corpus.miner import Miner, Reservoir, Scanner
from replication.corpus.words import WordList, clean, load_word_list

LANGUAGES = ("en", "ru", "es", "it", "el", "tr")
words_of = cache(load_word_list)


@cache
def scanner_of(language):
    return Scanner(form for form, _ in words_of(language).forms())


def found(language, sentence, window=10, words_after=0, compounds="none"):
    return list(Matcher(words_of(language), window, words_after, compounds).lines(sentence))


def forms(language, sentence, compounds="none"):
    return [line.form for _, line in found(language, sentence, compounds=compounds)]


@pytest.mark.parametrize(
    ("language", "written", "concept", "span"),
    [
        ("en", "Grey,", "gray", "Grey"),
        ("en", "(red)", "red", "red"),
        ("en", "“blue”", "blue", "blue"),
        ("en", "sky—blue", "blue", "blue"),
        ("ru", "черный", "black", "черный"),
        ("ru", "чёрного", "black", "чёрного"),
        ("ru", unicodedata.normalize("NFD", "синий"), "blue", "синий"),
        ("ru", "си\u0301ний", "blue", "синий"),
        ("ru", "краснее", "red", "краснее"),
        ("ru", "черны", "black", "черны"),
        ("en", "_green_", "green", "green"),
        ("en", "__so green__,", "green", "green"),
        ("en", "**green**", "green", "green"),
        ("en", "<i>green</i>", "green", "green"),
        ("en", "_'green'_", "green", "green"),
        ("en", "dark--green--and", "green", "green"),
        ("es", "-un sedán rojo- no", "red", "rojo"),
        ("es", "-rojo-, no", "red", "rojo"),
        ("es", "-dijo- rojo", "red", "rojo"),
        ("el", "το κόκκινό της", "red", "κόκκινό"),
        ("el", "Πράσινά τους", "green", "Πράσινά"),
        ("el", "Ασπρος", "white", "Ασπρος"),
        ("el", "τ’άσπρο", "white", "άσπρο"),
        ("el", "πρασίνου", "green", "πρασίνου"),
        ("el", "μπλέ", "blue", "μπλέ"),
        ("tr", "53- SARI KART", "yellow", "SARI"),
        ("tr", "griydi", "gray", "griydi"),
        ("tr", "siyahtı", "black", "siyahtı"),
        ("tr", "kahverengiymiş", "brown", "kahverengiymiş"),
        ("tr", "turuncuyken", "orange", "turuncuyken"),
        ("tr", "SİYAH".lower(), "black", "siyah"),
        ("ru", "«Голубое»", "blue", "Голубое"),
        ("es", "marrones", "brown", "marrones"),
        ("es", "¿Rojas?", "red", "Rojas"),
        ("it", "l'azzurro", "blue", "azzurro"),
        ("it", "l’azzurro", "blue", "azzurro"),
        ("it", "bianche", "white", "bianche"),
        ("it", "grigi", "gray", "grigi"),
        ("el", "ΚΟΚΚΙΝΗ", "red", "ΚΟΚΚΙΝΗ"),
        ("el", "μαύρος", "black", "μαύρος"),
        ("el", "ΜΑΥΡΟΣ", "black", "ΜΑΥΡΟΣ"),
        ("el", "μωβ", "purple", "μωβ"),
        ("el", "μοβ", "purple", "μοβ"),
        ("tr", "SARI", "yellow", "SARI"),
        ("tr", "KIRMIZI", "red", "KIRMIZI"),
        ("tr", "SİYAH", "black", "SİYAH"),
        ("tr", "maviye", "blue", "maviye"),
        ("tr", "grisi", "gray", "grisi"),
        ("tr", "İlk kırmızı", "red", "kırmızı"),
    ],
)
def test_a_form_matches_with_its_own_span(language, written, concept, span):
    [(word, line)] = found(language, f"x {written} y")
    assert (word.concept, line.form) == (concept, span)
    assert list(scanner_of(language).candidates(f"x {written} y\n"))


NEAR_MISSES = {
    "en": "red-haired reddish bored red2 red_flag red- red\u00addish "
    "bo\u200bred hund\u2060red bo&shy;red _red_dish _red_-haired https://example.org/red/ "
    'www.red.org red@example.org style="fill:red">',
    "ru": "серия белок голубей ультрафиолетовых тёмно-синий тёмно\u2011синий",
    "es": "rosario verde-mar",
    "it": "violare verdura",
    "el": "πορτοκάλι Πορτοκάλι Πορτοκαλι ασπρος μπλέκει γκρίνια",
    "tr": "moral grip sarışın siyahi sarı-lacivertli",
}


@pytest.mark.parametrize(
    ("language", "written"),
    [(language, word) for language, words in NEAR_MISSES.items() for word in words.split()],
)
def test_a_longer_word_or_a_compound_does_not_match(language, written):
    assert found(language, f"x {written} y") == []


@pytest.mark.parametrize(
    ("language", "written", "seen"),
    [
        ("en", "a pur\u00adple ho\u00aduse", "a purple house"),
        ("en", "\ufeffa \u200ered\u200f\x00 \u200b car\u2060", "a red car"),
        ("en", "a r\U000e0020e\ufe0fd car", "a red car"),
        ("en", "a pur&shy;ple&nbsp;town&region", "a purple town&region"),
        ("en", "a \x1b[01;31m\x1b[Kred\x1b[m\x1b[K car", "a red car"),
        ("en", "a ﬁne red ﬂag", "a fine red flag"),
        ("es", "un marr&oacute;n", "un marrón"),
        ("es", "un marro\u200b\u0301n", "un marrón"),
        ("ru", "кра\u0301сный до\u0300м, cafe\u0301", "красный дом, café"),
    ],
)
def test_what_a_reader_cannot_see_does_not_reach_the_line(language, written, seen):
    [(word, line)] = found(language, written)
    assert line.text == seen
    assert [(word, line)] == found(language, seen)
    assert list(scanner_of(language).candidates(written + "\n")) == [written]


@pytest.mark.parametrize(
    ("written", "whole", "first"),
    [
        ("the yellow-haired boy", [], ["yellow"]),
        ("a black-and-white film", [], ["black"]),
        ("red- and blue\u2011eyed", [], ["red", "blue"]),
        ("red-, white and pink", ["white", "pink"], ["red", "white", "pink"]),
        ("a blood-red sky, a hund- red", [], []),
        ("a red_flag-day", [], []),
        ("at -5 the red- or pink-nosed", [], ["red", "pink"]),
        ("-so- the red- or tan-nosed", [], ["red"]),
    ],
)
def test_the_first_part_of_an_english_compound_matches_on_request(written, whole, first):
    assert forms("en", written) == whole
    assert forms("en", written, "first") == first


@pytest.mark.parametrize(
    ("language", "written"),
    [("es", "verde-mar"), ("tr", "sarı-lacivertli"), ("tr", "sarı- kırmızı- yeşil")],
)
def test_no_part_of_a_compound_matches_in_other_languages(language, written):
    assert forms(language, written, "first") == []


def mined(words, text, language="en", **how):
    """Each line's lemma and target, through the scanner and the matcher together."""
    if not isinstance(words, WordList):
        listed = [*words, "aa", "bb", "cc"]
        words = WordList(name="Own", color={form: {form: [form]} for form in listed})
    how = {"window": 10, "words_after": 0, "lines_per_word": 9, "seed": 0} | how
    miner = Miner(Recipe(language=language, words=words, domains=("color",), **how))
    miner.read(text + "\n", paragraphs=False)
    return [(lemma, line) for lemma, lines in miner.lines().items() for line in lines]


BLUES = ["light blue", "blue", "blue green", "navy"]
IN_LAWS = ["father", "father-in-law"]


@pytest.mark.parametrize(
    ("listed", "text", "targets"),
    [
        (["weiße"], "DIE WEISSE WAND", {"weiße": "WEISSE"}),
        (["weiße"], "DIE WEIẞE WAND", {"weiße": "WEIẞE"}),
        (["maße"], "die Masse", {}),
        (["כחול", "ירוק"], "כחול־ירוק", {}),
        (["כחול", "ירוק"], "כחול, ירוק", {"כחול": "כחול", "ירוק": "ירוק"}),
        (["կապույտ"], "կապույտ֊կանաչ", {}),
        (["قهوه\u200cای"], "در قهوه\u200cای", {"قهوه\u200cای": "قهوه\u200cای"}),
        (["قهوه\u200cای"], "در قهوهای", {"قهوه\u200cای": "قهوهای"}),
        (["آبی"], "آبی\u200cها", {}),
        (BLUES, "a (Light\u00a0 Blue), hat", {"light blue": "Light Blue"}),
        (BLUES, "light, blue", {"blue": "blue"}),
        (BLUES, "twilight blue", {"blue": "blue"}),
        (BLUES, "light blue green", {"light blue": "light blue"}),
        (
            BLUES,
            "navy/light blue/blue",
            {"navy": "navy", "light blue": "light blue", "blue": "blue"},
        ),
        (BLUES, "light blue- and so", {}),
        (BLUES, "www.x.org/light blue", {"blue": "blue"}),
        (IN_LAWS, "my father\u2011in\u2011law's hat", {"father-in-law": "father\u2011in\u2011law"}),
        (IN_LAWS, "my step-father-in-law", {}),
        (["сім'я"], "моя сім’я", {"сім'я": "сім’я"}),
    ],
)
def test_a_users_forms_match_as_their_script_spells_them(listed, text, targets):
    assert {lemma: line.form for lemma, line in mined(listed, text)} == targets


def test_a_terms_window_is_counted_from_both_its_ends():
    text = "a b c light blue d e f"
    assert mined(BLUES, text, window=2) == [("light blue", Line("b c light blue d e", 4, 14))]
    assert [len(mined(BLUES, text, words_after=count)) for count in (3, 4)] == [1, 0]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("می\u200cروم", "می\u200cروم"),
        ("\u200cمی\u200c\u200cروم\u200c", "می\u200cروم"),
        ("ශ්\u200dරී അവന്\u200d র\u200d্যাব", "ශ්\u200dරී അവന്\u200d র\u200d্যাব"),
        ("ᠬᠠᠷ\u180eᠠ", "ᠬᠠᠷ\u180eᠠ"),
        ("Auf\u200clage си\u200dний", "Auflage синий"),
    ],
)
def test_a_joiner_stays_only_where_it_is_spelling(written, seen):
    assert clean(written) == seen


def test_a_run_without_spaces_is_hashed_once_for_each_word():
    class Text(str):
        hashed = 0

        def encode(self):
            Text.hashed += 1
            return super().encode()

    row, reservoir = Text("red,car," * 50), Reservoir(5, "key")
    lines = [line for _, line in found("en", row + " x")]
    assert len(lines) == 50
    assert len({id(line.text) for line in lines}) == 1
    for line in lines:
        reservoir.offer(line._replace(text=row))
    assert (Text.hashed, reservoir.sample()) == (1, [Line(row, 0, 3)])


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("en", "At the White House a grey cat saw (red).", ["red"]),
        ("en", "“Red cars,” said Brown.", ["Red"]),
        ("en", "White House staff wore gray.", ["gray"]),
        ("ru", "Синий, «белый» и Красный дом у синей реки.", ["Красный"]),
        ("it", "La Casa Bianca, rossa.", ["rossa", "Bianca"]),
    ],
)
def test_the_authors_matcher_drops_what_her_lemmas_miss(language, text, kept):
    lines = mined(words_of(language), text, language, matcher="author")
    assert [line.form for _, line in lines] == kept


def test_a_lines_id_is_the_documented_hash():
    # printf '%s' '2:5:a red café' | sha256sum | cut -c-16
    assert Line("a red café", 2, 5).id == "aa5beed0118704a7"
    assert Line("a red café", 6, 10).id != Line("a red café", 2, 5).id


def test_the_window_is_counted_in_words_on_each_side():
    [(_, line)] = found("en", "a b  c\td (red), e f g h", window=2)
    assert line == Line("c d (red), e f", 5, 8)
    assert line.with_punctuation().form == "(red),"


def test_the_window_ends_with_the_sentence():
    assert [line for _, line in found("en", "Red and blue.")] == [
        Line("Red and blue.", 0, 3),
        Line("Red and blue.", 8, 12),
    ]
    assert Line("Red and blue.", 8, 12).with_punctuation().form == "blue."
    assert Line("“Red” and blue.", 1, 4).with_punctuation().form == "“Red”"


@pytest.mark.parametrize(("after", "count"), [(4, 0), (5, 1)])
def test_too_few_words_after_the_target_drop_the_line(after, count):
    assert len(found("en", "a red" + " x" * after, words_after=5)) == count


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.sampled_from(["red", "Red,", "(red)", "bored", "a", "door", "—"]), max_size=30),
    st.integers(1, 6),
    st.integers(0, 3),
)
def test_windows_equal_a_naive_slice(tokens, window, words_after):
    expected = [
        (" ".join(tokens[max(0, at - window) : at + window + 1]), min(at, window))
        for at, token in enumerate(tokens)
        if re.search(r"\b[Rr]ed\b", token) and len(tokens[at + 1 :]) >= words_after
    ]
    lines = [line for _, line in found("en", " ".join(tokens), window, words_after)]
    assert [(line.text, line.text[: line.start].count(" ")) for line in lines] == expected
    assert all(line.form.lower() == "red" for line in lines)


def test_the_scanner_gives_each_line_with_a_form_once():
    block = "red\nbored\n\nred, blue and red\nreddish\nso Grey\n"
    assert list(scanner_of("en").candidates(block)) == ["red", "red, blue and red", "so Grey"]


RESPELLINGS = [
    str,
    str.upper,
    str.title,
    str.swapcase,
    lambda form: unicodedata.normalize("NFD", form),
    lambda form: unicodedata.normalize("NFD", form.upper()),
    lambda form: form.replace("i", "İ").upper(),
    lambda form: form.replace("ё", "е").replace("k", "\u212a").replace("ά", "\u1f71"),
    lambda form: form[:2] + "\u0301" + form[2:],
    lambda form: "".join(unicodedata.normalize("NFD", c)[0] for c in form).upper(),
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_scanner_passes_every_spelling_of_every_form_that_matches(language):
    words = words_of(language)
    spellings = [respell(form) for form, _ in words.forms() for respell in RESPELLINGS]
    matching = [each for each in spellings if words.find(each)]
    assert len(matching) > 3 * len(words.forms())
    assert list(scanner_of(language).candidates("\n".join(matching) + "\n")) == matching


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_scanner_never_misses_what_the_matcher_finds(language):
    forms = st.sampled_from([form for form, _ in words_of(language).forms()])
    spelt = st.builds(lambda form, respell: respell(form), forms, st.sampled_from(RESPELLINGS))
    awkward = st.sampled_from(" '’-.\u00a0\u00ad\u0301\u0338\u200b\u200d\u2028\U00020000=l1_")
    anything = st.characters(codec="utf-8", exclude_characters="\n")
    matcher, matched = Matcher(words_of(language), 10, 0), []

    @settings(derandomize=True, deadline=None, max_examples=40)
    @given(
        st.lists(awkward | anything, max_size=2), spelt, st.lists(awkward | anything, max_size=2)
    )
    def check(before, form, after):
        row = "".join([*before, form, *after])
        if list(matcher.lines(row)):
            matched.append(row)
            assert list(scanner_of(language).candidates(f"other\n{row}\nother\n")) == [row]

    check()
    assert matched
