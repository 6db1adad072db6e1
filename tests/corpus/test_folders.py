"""Which files of a folder are read, which are passed over, and which are refused."""

import json
import os
import shutil
import subprocess
import sys
import textwrap

import pytest
from support.server import leipzig_archive, sample_texts

from replication.corpus.sources import Corpus, FileRead
from replication.corpus.user_files import wrap_width
from replication.errors import InputError

SENTENCES = sample_texts()
RUSSIAN = "\n".join(SENTENCES["ru"])


def wrapped(language, width=70):
    """The sample as a book, with six sentences to a paragraph."""
    sentences = SENTENCES[language]
    paragraphs = [" ".join(sentences[at : at + 6]) for at in range(0, len(sentences), 6)]
    return "\n\n".join(textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs)


def test_every_file_is_read_or_passed_over_with_a_reason(library, mine, folder):
    read = {
        "en/a.txt": "A red hat.\n\nA red hat.\n",
        "en/more/b.txt": "A red cat and a blue one.",
        "en.txt": "A red bat.",
        "en_2.txt": "Nothing here.",
        "en_3.txt": "",
        "eng_news_2019_1M/eng_news_2019_1M-sentences.txt": "1\tA red mat.\n",
        "eng_news_2020_1M.tar.gz": leipzig_archive("eng_news_2020_1M.tar.gz", ["A red vat."]),
    }
    reasons = {
        ".DS_Store": "hidden",
        "en.csv": "Save the text alone as en.txt",
        "en/README.txt": "a note",
        "en/c.txt.zst": "Unpack it",
        "eng_news_2019_1M/eng_news_2019_1M-words.txt": "Leipzig's tables",
        "entries.txt": "does not start with a language",
        "es.txt": "es is not among the languages",
    }
    unread = dict.fromkeys([*reasons, "old/en.txt", "en_old/a.txt"], "A red rat.")
    reasons |= {"old": "does not start with a language", "en_old": "only a folder named en"}
    corpus = folder(read | unread)
    mined = mine(corpus)
    assert {line.text[6:9] for line in mined.lines["red"]} == {"hat", "cat", "bat", "mat", "vat"}
    counts = [(3, 2), (1, 2), (1, 1), (1, 0), (0, 0), (1, 1), (1, 1)]
    assert {file.name: (file.lines, file.hits) for file in mined.files} == dict(
        zip(read, counts, strict=True)
    )
    passed_over = library().passed_over(Corpus(str(corpus)), ("en", "ru"))
    assert passed_over.keys() == reasons.keys()
    assert all(reasons[name] in passed_over[name] for name in reasons)


def test_a_pipe_and_a_link_back_to_the_folder_are_passed_over(library, folder):
    corpus = folder({"en/a.txt": "A red hat."})
    os.mkfifo(corpus / "en.txt")
    (corpus / "en" / "loop").symlink_to(corpus / "en")
    library().check(Corpus(str(corpus)), ("en",))
    assert list(library().passed_over(Corpus(str(corpus)), ("en",))) == ["en.txt", "en/loop"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_read(mine, folder):
    [read] = mine(folder({os.fsdecode(b"en/caf\xe9.txt"): "A red hat."})).files
    assert (read.name, read.hits) == (r"en/caf\xe9.txt", 1)


def test_a_file_goes_to_the_language_with_the_longest_code(library, folder):
    fruit = "".join(f'[fruit.{each}]\n{each} = ["{each}"]\n' for each in ("fig", "nut", "a", "b"))
    run = library(words=folder({"en-gb.toml": f'name = "British"\n{fruit}'}, "words"))
    corpus = Corpus(str(folder({"en-gb.txt": "A fig.", "en-2.txt": "A red hat."})))
    assert [file.name for file in run.files(corpus, "en")] == ["en-2.txt"]
    assert [file.name for file in run.files(corpus, "en-gb")] == ["en-gb.txt"]


def test_held_files_that_are_not_the_downloaded_corpus_are_passed_over(library, folder):
    held = folder({"en.txt.xz": b"", "en.txt": ""})
    assert list(library(folder=str(held)).passed_over(Corpus("cc100"), ("en",))) == ["en.txt"]
    assert (
        library().passed_over(Corpus("cc100"), ("en",))
        == library().passed_over(Corpus("sample"), ("en",))
        == {}
    )


def test_a_record_from_before_lines_were_counted_still_opens():
    record = FileRead(name="en.txt", bytes=1, sha256="0", stopped="end")
    assert (record.lines, record.hits) == (None, None)


@pytest.mark.parametrize(
    "spoilt",
    [RUSSIAN.encode().decode("latin-1"), "\n".join(map(json.dumps, SENTENCES["ru"]))],
    ids=["garbled", "escaped"],
)
def test_a_spoilt_file_is_named_even_beside_a_good_one(library, folder, spoilt):
    corpus = folder({"ru.txt": RUSSIAN, "ru_2.txt": spoilt})
    with pytest.raises(InputError, match=r"ru_2\.txt: holds no word of the Russian word list"):
        library().check(Corpus(str(corpus)), ("ru",))


def test_a_long_file_is_refused_only_if_no_word_comes_before_its_end(library, mine, folder):
    filler = "The door of the house was open.\n" * 20_000
    corpus = folder({"en.txt": filler})
    library().check(Corpus(str(corpus)), ("en",))
    with pytest.raises(InputError, match=r"en\.txt: holds no word of the English word list"):
        mine(corpus)
    assert len(mine(folder({"en.txt": filler + "A red hat."})).lines["red"]) == 1


@pytest.mark.parametrize("how", [{"domains": ("adjective",)}, {"words_after": 5}], ids=str)
def test_text_with_a_listed_word_is_not_refused_for_giving_no_line(mine, folder, how):
    mined = mine(folder({"ru.txt": "Это красный дом."}), language="ru", how=how)
    assert not any(mined.lines.values())
    assert mined.files[0].hits == 0


@pytest.mark.parametrize(
    ("language", "width"), list(zip(SENTENCES, [40, 70, 120] * 2, strict=True))
)
def test_a_wrapped_book_is_refused_with_the_cause(library, folder, language, width):
    corpus = folder({f"{language}.txt": wrapped(language, width)})
    with pytest.raises(InputError, match=rf"{language}\.txt: hard-wrapped at about \d+ columns"):
        library().check(Corpus(str(corpus)), (language,))


@pytest.mark.skipif(not shutil.which("perl"), reason="the remedy is a perl command")
@pytest.mark.parametrize(
    ("language", "gap", "newline"), [("en", "\n\n", "\r\n"), ("ru", "\n  ", "\n")]
)
def test_the_remedy_for_a_wrapped_book_gives_whole_sentences(mine, folder, language, gap, newline):
    book = f"{wrapped(language)}\n\nA hund-\nred men.\n".replace("\n\n", gap)
    corpus = folder({f"{language}.txt": book.replace("\n", newline)}, "my books")
    with pytest.raises(InputError) as caught:
        mine(corpus, language=language)
    subprocess.run(str(caught.value).partition("with: ")[2], shell=True, check=True)
    assert mine(corpus, language=language).lines == mine("sample", language=language).lines


@pytest.mark.parametrize("language", SENTENCES)
def test_captions_without_capitals_or_full_stops_are_not_taken_for_a_book(language):
    assert wrap_width("\n".join(each.lower().rstrip(".") for each in SENTENCES[language])) is None


def test_a_file_named_as_sentences_is_taken_at_its_word(mine, folder):
    assert mine(folder({"en-sentences.txt": wrapped("en")})).lines["red"]


def test_a_link_to_a_file_that_is_gone_is_named(library, folder):
    corpus = folder({})
    (corpus / "en.txt").symlink_to(corpus / "gone")
    with pytest.raises(InputError, match=r"en\.txt: No such file"):
        library().check(Corpus(str(corpus)), ("en",))
