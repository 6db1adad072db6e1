"""Parallel text. Every sentence here is model-written."""

import hashlib
import lzma

import pytest
from support.server import sample_texts

from replication.corpus import reading
from replication.corpus.sources import Corpus
from replication.errors import InputError

LANGUAGES = ("en", "es", "ru")


def test_rows_are_cleaned_kept_whole_and_dropped_together(library, folder):
    english = "\ufeffIt rained. We  left.\r\nA door.\r\n\r\nA\u2028ho\u00aduse.\r\n\r\n\r\n"
    russian = lzma.compress("Шёл дождь. Мы ушли.\n \u200b\nОкно.\nДо\u0301м.".encode())
    corpus = folder({"en.txt": english, "ru.txt.xz": russian, "it.txt": "Una porta."})
    library().check_parallel(Corpus(str(corpus)), LANGUAGES)
    rows, files = (run := library()).parallel(Corpus(str(corpus)), LANGUAGES)
    [counts] = run.row_counts()
    assert (
        str(counts)
        == "corpus/ in en ru: 4 rows read, 2 used, 2 left out (2 empty in some language)"
    )
    assert rows == {
        "en": ["It rained. We left.", "A house."],
        "ru": ["Шёл дождь. Мы ушли.", "Дом."],
    }
    [read] = files["ru"]
    assert (read.name, read.bytes, read.lines, read.hits) == ("ru.txt.xz", len(russian), 4, None)
    assert read.sha256 == hashlib.sha256(russian).hexdigest()
    assert files.keys() == rows.keys()


def test_a_language_needs_no_word_list(library, folder):
    corpus = Corpus(str(folder({"en.txt": "1\tA door.", "de.txt": "1\tEine Tür."})))
    assert library().parallel(corpus, ("de", "en"))[0] == {"de": ["Eine Tür."], "en": ["A door."]}
    assert library().passed_over(corpus, ("de", "en")) == {}


FAULTS = {
    "unequal": ({"es.txt": "Uno.\nDos.\n"}, r"es\.txt has 2 lines, but en\.txt has 1"),
    "one language": ({"text.txt": "Uno."}, r"needs two of en, es, ru.*Not read: text\.txt"),
    "two files": ({"es.txt": "Uno.", "es_2.txt": "Dos."}, r"es\.txt and es_2\.txt are both for es"),
    "no rows": ({"es.txt": "\n"}, "no line has text in every language"),
    "format": ({"es.csv": "Uno."}, r"es\.csv: this format is not read"),
    "language": ({"es.txt": "\n".join(sample_texts()["it"])}, "reads as Italian"),
    "too many lines": ({"es.txt": "\n" * (reading.MAX_LINES + 1)}, "may have 100,000 lines"),
    "too much text": ({"es.txt": "1" * 200_001}, "may have .* characters"),
}


@pytest.mark.parametrize("call", ["parallel", "check_parallel"])
@pytest.mark.parametrize("fault", FAULTS)
def test_text_that_cannot_be_aligned_is_refused(library, folder, monkeypatch, fault, call):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 200_000)
    files, message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        getattr(library(), call)(Corpus(str(folder({"en.txt": "One."} | files))), LANGUAGES)


def test_a_region_or_a_script_in_a_name_makes_a_language_of_its_own(library, folder):
    names = ("en-news", "es", "es-MX", "sr-latn", "readme")
    run, corpus = library(), Corpus(str(folder({f"{name}.txt": name for name in names})))
    assert {"es", "es-mx", "sr-latn"} < set(run.parallel_languages(corpus))
    assert run.parallel(corpus, ("en", "es"))[0] == {"en": ["en-news"], "es": ["es"]}
    assert run.parallel(corpus, ("sr-latn", "es-mx"))[0]["es-mx"] == ["es-MX"]
