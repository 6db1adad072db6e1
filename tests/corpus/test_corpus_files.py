"""A user's corpus folder: its formats, and what is refused."""

import bz2
import gzip
import hashlib
import io
import lzma
import tarfile
import unicodedata

import pytest
from support.server import leipzig_archive, sample_texts

from replication.corpus import reading
from replication.corpus.reading import MAX_LINE_CHARACTERS
from replication.corpus.sources import Corpus
from replication.errors import InputError, UnavailableError

TEXTS = {language: "\n".join(lines) + "\n" for language, lines in sample_texts().items()}
SPANISH = TEXTS["es"].encode()
HALVES = SPANISH[:999], SPANISH[999:]
ROWS = TEXTS["es"].splitlines()
ARCHIVE = "spa_news_2020_1M.tar.gz"


def texts(mined, lemma="red"):
    return sorted(line.text for line in mined.lines[lemma])


def archive_of(language):
    return leipzig_archive(ARCHIVE, TEXTS[language].splitlines())


def archive_without_sentences():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("words.txt"))
    return buffer.getvalue()


SAVED = {
    "xz": ("es.txt.xz", lzma.compress(SPANISH)),
    "joined xz": ("es.txt.xz", b"".join(map(lzma.compress, HALVES))),
    "padded xz": ("es.txt.xz", b"".join(lzma.compress(x) + bytes(4) for x in HALVES)),
    "long padding": ("es.txt.xz", bytes(2**19).join(map(lzma.compress, HALVES))),
    "padded bz2": ("es.txt.bz2", bytes(4).join(map(bz2.compress, HALVES))),
    "padded gz": ("es.txt.gz", bytes(4).join(map(gzip.compress, HALVES))),
    "gz": ("es.txt.gz", gzip.compress(SPANISH)),
    "bz2": ("es.txt.bz2", bz2.compress(SPANISH)),
    "named in full": ("Spanish.txt", SPANISH),
    "two endings": ("es.txt.txt", SPANISH),
    "soft hyphens": ("es.txt", TEXTS["es"].replace("r", "r\u00ad")),
    "capitals": ("ES.TXT", SPANISH),
    "BOM and CRLF": ("es.txt", b"\xef\xbb\xbf" + SPANISH.replace(b"\n", b"\r\n")),
    "CR": ("es.txt", SPANISH.replace(b"\n", b"\r")),
    "no last newline": ("es.txt", SPANISH.rstrip()),
    "NFD": ("es.txt", unicodedata.normalize("NFD", TEXTS["es"])),
    "no-break spaces": ("es.txt", TEXTS["es"].replace(" ", "\u00a0")),
    "Leipzig archive": (ARCHIVE, archive_of("es")),
    "joined archives": (ARCHIVE, b"".join(leipzig_archive(ARCHIVE, ROWS[i::2]) for i in (0, 1))),
    "indented": ("es.txt", "".join(f"\t{row}\t\n" for row in ROWS)),
    "Leipzig rows": (
        "spa_news_2020_1M-sentences.txt",
        "".join(f"{at}\t{line}\n" for at, line in enumerate(TEXTS["es"].splitlines(), 1)),
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_text_saved_another_way_gives_the_same_lines(mine, folder, way):
    corpus = folder(dict([SAVED[way]]))
    assert mine(corpus, language="es").lines == mine("sample", language="es").lines


def test_a_quote_across_leipzig_rows_does_not_join_them(mine, folder):
    rows = ['"The red door was open.', "We saw a red car.", 'Then the red light went out."']
    name = "eng_news_2020_1M.tar.gz"
    assert texts(mine(folder({name: leipzig_archive(name, rows)}))) == sorted(rows)


def test_a_leipzig_row_is_one_sentence_whatever_it_holds(mine, folder):
    corpus = folder({"eng_x-sentences.txt": "1\tIt was red.\u2028Then it\tfaded.\n2\tSo.\n"})
    assert texts(mine(corpus)) == ["It was red. Then it faded."]


def test_a_paragraph_is_split_into_sentences(mine, folder):
    corpus = folder({"en.txt": "It rained. Dr. Lee wore a red coat. We left.\n"})
    assert texts(mine(corpus)) == ["Dr. Lee wore a red coat."]


def test_a_line_across_two_reads_is_whole(mine, folder):
    lines = [f"Дом номер {number} был красный." for number in range(9000)]
    mined = mine(folder({"ru.txt": "\r\n".join(lines)}), language="ru", lines=10_000)
    assert texts(mined, "красный") == sorted(lines)


def test_the_length_and_hash_of_each_file_are_recorded(mine, folder):
    files = {ARCHIVE: archive_of("es"), "spa_web_2016_10K.tar.gz": archive_of("es")}
    read = mine(folder(files), language="es").files
    assert [(each.name, each.bytes, each.sha256, each.stopped) for each in read] == [
        (name, len(content), hashlib.sha256(content).hexdigest(), "end")
        for name, content in files.items()
    ]


def test_a_changed_file_is_mined_again(mine, folder):
    assert texts(mine(folder({"en.txt": "A red hat."}))) == ["A red hat."]
    assert texts(mine(folder({"en.txt": "A red cat."}))) == ["A red cat."]


def test_a_line_at_the_length_limit_is_read(mine, folder):
    corpus = folder({"en.txt": "x" * MAX_LINE_CHARACTERS + "\nA red hat.\n"})
    assert texts(mine(corpus)) == ["A red hat."]


FAULTS = {
    "Latin-1": ("es.txt", TEXTS["es"].encode("cp1252", "replace"), "not UTF-8.*Convert"),
    "UTF-16": ("es.txt", TEXTS["es"].encode("utf-16"), "not UTF-8.*Convert"),
    "unmarked UTF-16": ("es.txt", "Un coche rojo.".encode("utf-16-le"), "not UTF-8.*Convert"),
    "late bad byte": ("es.txt", SPANISH * 30 + b"\xf1\n", "not UTF-8.*Convert"),
    "empty": ("es.txt", b"", "no text.*Fill"),
    "blank": ("es.txt.gz", gzip.compress(b"\n \n"), "no text.*Fill"),
    "English": ("es.txt", TEXTS["en"], "reads as English, not Spanish.*Rename"),
    "Italian": ("es.txt", TEXTS["it"], "reads as Italian, not Spanish.*Rename"),
    "Russian archive": (ARCHIVE, archive_of("ru"), "reads as Russian, not Spanish.*Rename"),
    "empty archive": (ARCHIVE, leipzig_archive(ARCHIVE, []), "no text.*Fill"),
    "other archive": (ARCHIVE, archive_without_sentences(), r"no \*-sentences.txt.*Give"),
    "cut archive": (ARCHIVE, archive_of("es")[:-4], "cut short.*Get it again"),
    "cut xz": ("es.txt.xz", lzma.compress(SPANISH)[:5000], "cut short.*Get it again"),
    "text after xz": ("es.txt.xz", lzma.compress(SPANISH) + SPANISH, "damaged.*Get it again"),
    "text after bz2": ("es.txt.bz2", bz2.compress(SPANISH) + SPANISH, "damaged.*Get it again"),
    "CoNLL-U": ("es.txt", "# id = 1\n# text = rojo\n1\trojo\trojo\tADJ\t_\n\n", "a table.*Save"),
    "TSV rows": ("es.txt", "7\tspa\tUn coche rojo.", "a table.*Save"),
    "CSV rows": ("es.txt", 'id,text\n7,"Un coche rojo."\n8,Una casa.', "a table.*Save"),
    "not bz2": ("es.txt.bz2", SPANISH, "damaged.*Get it again"),
    "cut bz2": ("es.txt.bz2", bz2.compress(SPANISH)[:-9], "cut short.*Get it again"),
    "no listed word": ("es.txt", "Una casa.", "no word of the Spanish word list.*Give"),
    "JSON rows": ("es.txt", '{"text": "Un coche rojo."}', "holds JSON.*Save"),
    "zstd": ("es.txt.zst", b"(\xb5/\xfd", r"not read. Unpack it to es\.txt"),
    "CSV": ("es.csv", "id,text", r"not read. Save the text alone as es\.txt"),
    "JSON file": ("es.jsonl", "{}", r"not read. Save the text alone as es\.txt"),
    "not xz": ("es.txt.xz", SPANISH, "damaged.*Get it again"),
    "long line": ("es.txt", b"x" * (MAX_LINE_CHARACTERS + 1) + b"\n", "1,000,000 char.*own line"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_gets_one_line_with_its_name_the_cause_and_a_remedy(mine, folder, fault):
    name, content, message = FAULTS[fault]
    corpus = folder({name: content})
    with pytest.raises(InputError, match=message) as caught:
        mine(corpus, language="es")
    assert str(caught.value).startswith(f"{corpus / name}: ")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - {"late bad byte"}))
def test_the_quick_check_refuses_what_a_files_start_shows(library, folder, fault):
    name, content, message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        library().check(Corpus(str(folder({name: content}))), ("en", "es"))


def test_an_archives_text_is_checked_in_mining_when_it_lies_far_in(mine, folder, monkeypatch):
    monkeypatch.setattr(reading, "_START_BYTES", 10)
    with pytest.raises(InputError, match="reads as Russian"):
        mine(folder({ARCHIVE: archive_of("ru")}), language="es")


def test_one_archive_in_the_wrong_language_is_named_among_good_ones(mine, folder):
    corpus = folder({"spa_a.tar.gz": archive_of("es"), "spa_b.tar.gz": archive_of("en")})
    with pytest.raises(InputError, match=r"spa_b\.tar\.gz: reads as English"):
        mine(corpus, language="es")


def own_list(name, forms, common=()):
    tables = "".join(f'c{at} = {{ "{form}" = ["{form}"] }}\n' for at, form in enumerate(forms))
    return f'name = "{name}"\ncommon = {list(common)}\n[color]\n{tables}'


def test_words_with_vowel_signs_are_counted_whole_to_tell_the_language(mine, folder):
    hindi = own_list("Hindi", ["लाल", "नीला", "हरा", "काला"], ["के", "है", "में", "की"])
    rows = ["राम के घर में लाल रंग की एक कुर्सी है"] * 90 + ["It was the end of the day to them."] * 10
    corpus, words = folder({"hi.txt": "\n".join(rows)}), folder({"hi.toml": hindi}, "words")
    assert texts(mine(corpus, language="hi", words=words), "लाल") == rows[:1]


@pytest.mark.parametrize(
    ("language", "forms", "sentence"),
    [
        ("zh", ["红色", "蓝色", "绿色", "黑色"], "他 昨天 买 了 一 辆 {} 的 汽车 。"),
        ("th", ["แดง", "ฟ้า", "เขียว", "ดำ"], "เมื่อวาน เขา ซื้อ รถ สี {} คัน ใหม่"),
    ],
)
def test_a_script_without_spaces_must_be_segmented(mine, folder, language, forms, sentence):
    words = folder({f"{language}.toml": own_list("Other", forms)}, "words")
    text = "\n".join([*map(sentence.format, forms * 5), "，".join(forms)])
    mined = mine(folder({f"{language}.txt": text}), language=language, words=words)
    assert mined.files[0].hits == 24
    with pytest.raises(InputError, match=r"no spaces.*segmenter"):
        mine(folder({f"{language}.txt": text.replace(" ", "")}), language=language, words=words)


NEIGHBOURS = {
    "da": "En mand og en kvinde sidder på en bænk mellem nogle af de huse, og ser ud mod havet.",
    "no": "En mann og en kvinne sitter på en benk mellom noen av husene, og ser ut mot havet.",
}


@pytest.mark.parametrize(("written", "other"), [("da", "no"), ("no", "da")])
def test_close_languages_are_told_apart(library, folder, written, other):
    text = f"{NEIGHBOURS[written]}\nHun er på tur til byen med et barn og en rød bil.\n" * 20
    corpus, run = Corpus(str(folder({"da.txt": text, "no.txt": text}))), library()
    run.check(corpus, (written,))
    with pytest.raises(InputError, match=f"reads as {run.words(written).name}"):
        run.check(corpus, (other,))


@pytest.mark.parametrize("written", TEXTS)
def test_each_language_is_told_from_all_the_others(library, folder, written):
    corpus = Corpus(str(folder({f"{language}.txt": TEXTS[written] for language in TEXTS})))
    run = library()
    run.check(corpus, (written,))
    for language in TEXTS.keys() - {written}:
        with pytest.raises(InputError, match=f"reads as {run.words(written).name}"):
            run.check(corpus, (language,))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no text for en, es. Add <language>.txt"),
        ({"text.txt": "A red hat.", ".en.txt": ""}, r"no text for en, es.*Not read: text\.txt\.$"),
    ],
)
def test_a_folder_without_text_for_any_language_is_refused(library, folder, files, message):
    with pytest.raises(InputError, match=message):
        library().check(Corpus(str(folder(files))), ("en", "es"))


def test_a_missing_folder_is_named(library, tmp_path):
    with pytest.raises(InputError, match=r"absent: No such file or directory. Name a folder"):
        library().check(Corpus(str(tmp_path / "absent")), ("en", "es"))


def test_a_language_without_a_file_is_unavailable_and_the_rest_are_mined(mine, folder):
    corpus = folder({"en.txt": "A red hat."})
    with pytest.raises(UnavailableError, match="no text for es"):
        mine(corpus, language="es")
    assert mine(corpus).lines["blue"] == []
