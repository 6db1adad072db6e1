"""Sources at fixed commits, from a loopback mirror. Every sentence here is model-written."""

import hashlib
import io
import json
import zipfile

import pytest
from support.server import ALWAYS, Server

from replication.corpus.sources import SOURCES, Corpus
from replication.errors import InputError, UnavailableError

CAPTIONS = [
    {"image/key": "1", "en": {"caption": ["A red\nhat.", "A blue cat."], "caption/tokenized": []}},
    {"image/key": "2", "en": {"caption": ["A blue cat."]}, "ru": {"caption": ["Это красный дом."]}},
]


def zipped(rows=CAPTIONS, member="captions.jsonl"):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("__MACOSX/._captions.jsonl", b"\0")
        archive.writestr(member, "\n".join(map(json.dumps, rows)))
    return buffer.getvalue()


FILES = {
    "captions.zip": zipped(),
    "en/test.jsonl": "".join(
        json.dumps({"sentences": [f"Photo {n} is red."]}) + "\n" for n in range(1, 2001)
    ).encode(),
} | {
    name: "".join(f"Line\u00a0{n} of {code} is blue.\r\n" for n in range(1, 1998)).encode()
    for code, (name,) in SOURCES["ntrex"].files.items()
}


@pytest.fixture(autouse=True)
def _these_are_the_makers_files(monkeypatch):
    def hashed(rows):
        return hashlib.sha256("".join(f"{row}\n" for row in rows).encode()).hexdigest()

    photos = (f"Photo {n} is red." for n in range(1, 2001) if not 1501 <= n <= 1600)
    monkeypatch.setitem(SOURCES["xflickrco"].sha256, "en", hashed(photos))
    for code in SOURCES["ntrex"].files:
        last = 1443 if code.startswith("sr") else 1997
        rows = (f"Line\u00a0{n} of {code} is blue." * (n <= last) for n in range(1, 1998))
        monkeypatch.setitem(SOURCES["ntrex"].sha256, code, hashed(rows))


def texts(mined, word="red"):
    return {line.text for line in mined.lines[word]}


def test_a_pinned_file_costs_one_request_and_then_none(mine, library):
    with Server(FILES) as server:
        run = library(f"{server.url}/mirror?token=first")
        assert texts(mine("xm3600", using=run)) == {"A red hat."}
        assert texts(mine("xm3600", using=run, language="ru"), "красный") == {"Это красный дом."}
        with pytest.raises(UnavailableError, match="no captions in es"):
            mine("xm3600", using=run, language="es")
        mine("xm3600", f"{server.url}/mirror?token=second", seed=1)
    assert (len(server.requests), server.query) == (1, "token=first")


@pytest.mark.parametrize("rows", [CAPTIONS, CAPTIONS[::-1] * 2])
def test_captions_are_known_by_their_sorted_distinct_text(mine, library, monkeypatch, rows):
    with Server({"captions.zip": zipped(rows)}) as server:
        read = mine("xm3600", using=(run := library(server.url))).files
    assert len(list(run.departures(Corpus("xm3600"), "en", read))) == 1
    hashed = hashlib.sha256(b"A blue cat.\nA red hat.\n").hexdigest()
    monkeypatch.setitem(SOURCES["xm3600"].sha256, "en", hashed)
    assert list(run.departures(Corpus("xm3600"), "en", read)) == []


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ({"files": {"captions.zip": zipped()[:-30]}}, "cut short"),
        ({"files": {"captions.zip": zipped(member="other.jsonl")}}, "no captions.jsonl"),
        ({"files": {}}, "HTTP 404"),
        ({"busy": ALWAYS, "status": 429}, "HTTP 429"),
        ({"cut_at": 100}, "could not be read"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_fault_is_named_and_the_next_run_fetches_only_what_it_lacks(mine, faults, cause):
    with Server(FILES) as server:
        mine("xflickrco", server.url)
        sound = {key: getattr(server, key) for key in faults}
        vars(server).update(faults)
        with pytest.raises(UnavailableError, match=cause) as caught:
            mine("xm3600", server.url, attempts=2)
        vars(server).update(sound, requests=[])
        assert texts(mine("xm3600", server.url)) and texts(mine("xflickrco", server.url))
    assert server.requests == [("captions.zip", f"bytes={faults.get('cut_at', 0)}-")]
    assert "127.0.0.1" not in str(caught.value)


def test_a_missing_file_is_asked_for_once_by_all_its_languages(mine, library):
    with Server({}) as server:
        run = library(server.url)
        for language in ("en", "es"):
            with pytest.raises(UnavailableError, match="404"):
                mine("xm3600", using=run, language=language)
    assert len(server.requests) == 1


def test_a_page_in_place_of_a_translation_is_not_kept(library):
    with Server(FILES | {"newstest2019-ref.spa.txt": b"<p>Sign in</p>"}) as server:
        with pytest.raises(UnavailableError, match="not its makers' text"):
            library(server.url).parallel(Corpus("ntrex"), ("en", "es"))
        server.files = FILES
        assert len(library(server.url).parallel(Corpus("ntrex"), ("en", "es"))[0]["es"]) == 1997


def test_two_sources_are_one_corpus_in_the_languages_that_both_have(mine, library):
    with Server(FILES) as server:
        mined = mine("xflickrco+ntrex", server.url, lines=2000)
        assert library(server.url).files(Corpus("xflickrco+ntrex"), "it") == []
    assert texts(mined) == {f"Photo {n} is red." for n in range(1, 2001) if not 1501 <= n <= 1600}
    assert len(texts(mined, "blue")) == 1997
    assert len(Corpus("xflickrco+ntrex").sources) == 2 and not Corpus("/ntrex").sources


def test_serbian_alone_ends_early(library):
    with Server(FILES) as server:
        run = library(server.url)
        run.check_parallel(Corpus("ntrex"), run.parallel_languages(Corpus("ntrex")))
        assert server.requests == []
        rows, _ = run.parallel(Corpus("ntrex"), ("sr-cyrl", "sr-latn", "en"))
        assert rows["sr-latn"][-1] == "Line 1443 of sr-latn is blue." and len(rows["en"]) == 1443
        assert len(run.parallel(Corpus("ntrex"), ("en", "es-mx"))[0]["en"]) == 1997
    with pytest.raises(InputError, match="not parallel"):
        run.check_parallel(Corpus("xm3600"), ("en", "es"))


def test_files_on_disk_are_found_in_any_folder_and_never_guessed_between(mine, folder, library):
    held = [folder({"a/b/en/test.jsonl": FILES["en/test.jsonl"], "notes/x": ""}, "one")]
    held += [folder({"deep/Captions.zip": zipped()}, "two")]
    with Server({}) as server:
        run = library(server.url, folder=list(map(str, held)))
        assert texts(mine("xm3600", using=run)) and texts(mine("xflickrco", using=run))
        assert list(run.passed_over(Corpus("xm3600"), ("en",))) == ["notes"]
        folder({"other/captions.zip": zipped(CAPTIONS[:1])}, "two")
        with pytest.raises(InputError, match=r"deep/Captions\.zip and .*other/captions\.zip"):
            mine("xm3600", server.url, folder=str(held[1]))


@pytest.mark.parametrize("hide_length", [False, True])
@pytest.mark.parametrize(
    ("corpus", "name"), [("ntrex", "newstest2019-src.eng.txt"), ("xflickrco", "en/test.jsonl")]
)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: b"".join(whole.splitlines(True)[:600]),
        lambda whole: whole.replace(b"7 ", b"8 "),
        lambda _: b"<p>Sign in with the blue button, or the red one.</p>",
        lambda _: b"",
    ],
    ids=["a third", "altered", "a sign-in page", "empty"],
)
def test_text_that_fails_its_makers_hash_is_not_kept(mine, corpus, name, spoil, hide_length):
    with Server(FILES | {name: spoil(FILES[name])}, hide_length=hide_length) as server:
        with pytest.raises(UnavailableError, match="the next run fetches it again"):
            mine(corpus, server.url, lines=2000)
        server.files = FILES
        lines = mine(corpus, server.url, lines=2000).lines
    assert len(lines["blue"] + lines["red"]) == {"ntrex": 1997, "xflickrco": 1900}[corpus]


def test_the_users_own_copy_with_another_hash_is_read_and_is_a_departure(mine, folder, library):
    held = folder({"newstest2019-src.eng.txt": "A red hat."})
    with Server({}) as server:
        mined = mine("ntrex", using=(run := library(server.url, folder=str(held))))
    [departure] = run.departures(Corpus("ntrex"), "en", mined.files)
    assert texts(mined) == {"A red hat."} and "does not have the hash" in departure


@pytest.mark.parametrize(
    ("setting", "name", "is_table", "title"),
    [
        ("xflickrco+ntrex", "xflickrco+ntrex", False, "xFlickr&CO with NTREX-128"),
        ("/data/ntrex", "ntrex/", False, ""),
        ("/data/own.TSV.gz", "own.TSV.gz", True, ""),
        ("/data/en.txt.gz", "en.txt.gz/", False, ""),
        ("own.csv/", "own.csv/", False, ""),
    ],
)
def test_a_setting_is_parsed_into_sources_a_folder_or_a_table(setting, name, is_table, title):
    corpus = Corpus(setting)
    assert (corpus.name, corpus.is_table, corpus.title) == (name, is_table, title)


def test_a_corpus_is_described_by_the_profile_or_else_by_its_genre():
    both = "image captions and translated news (xFlickr&CO with NTREX-128)"
    assert Corpus("xflickrco+ntrex").described({}) == both
    assert Corpus("blogs/").described({"blogs": "Posts."}) == "Posts (the folder blogs/)"
