"""CC-100 and Leipzig, from a loopback server with their formats and faults."""

import hashlib
import lzma
import random

import pytest
from support.server import ALWAYS, Server, cc100_files, closed_port, leipzig_files, sample_texts

from replication.corpus import reading
from replication.corpus.corpora import REMEDY
from replication.corpus.words import load_word_list
from replication.errors import InputError, UnavailableError

NAME = "en.txt.xz"
COLOURS = list(load_word_list("en").domains["color"])
# Random digits keep the file from shrinking: it is about four times the 64 KiB that is probed.
_DIGITS = random.Random(0)
LINES = [f"Lot {at} has a red label {_DIGITS.randbytes(250).hex()} on it." for at in range(900)]
FILES = cc100_files({"en": LINES})
SIZE = len(FILES[NAME])


def texts(mined):
    return sorted(line.text for line in mined.lines["red"])


def assert_whole(mined):
    assert texts(mined) == sorted(LINES)
    [read] = mined.files
    assert (read.bytes, read.stopped) == (SIZE, "end")
    assert read.sha256 == hashlib.sha256(FILES[NAME]).hexdigest()


def offsets(server):
    """Where each request for the rest of a file started."""
    return [int(span[6:-1]) for _, span in server.requests if span.endswith("-")]


def stored(tmp_path, pattern):
    return [path for path in (tmp_path / "cache").glob(pattern) if path.suffix != ".lock"]


@pytest.mark.parametrize(
    "faults",
    [
        {},
        {"busy": 2},
        {"drops": 2},
        {"ignore_range": True},
        {"hide_length": True},
        {"hide_length": True, "ignore_range": True},
        {"cut_after": 70_000},
        {"cut_after": 70_000, "hide_length": True},
    ],
    ids=str,
)
def test_a_passing_fault_changes_nothing(mine, faults):
    with Server(FILES, **faults) as server:
        assert_whole(mine("cc100", server.url))


def test_each_new_connection_asks_for_what_is_left(mine):
    with Server(FILES, cut_after=70_000) as server:
        mine("cc100", server.url, attempts=1)
    assert offsets(server) == list(range(0, SIZE, 70_000))


@pytest.mark.parametrize(
    ("faults", "cause"), [({"busy": ALWAYS}, "HTTP 503"), ({"drops": ALWAYS}, "disconnected")]
)
def test_a_lasting_fault_is_named_and_nothing_is_cached(mine, library, tmp_path, faults, cause):
    with Server(FILES, **faults) as server:
        run = library(server.url, attempts=3)
        for language in ("en", "es"):
            with pytest.raises(UnavailableError, match=f"{cause}.*--corpus DIR"):
                mine("cc100", language=language, using=run)
    assert len(server.requests) == 3  # the second language does not wait again
    assert stored(tmp_path, "*/*/*") == []


def test_a_malformed_address_is_refused(mine):
    with pytest.raises(InputError, match=r"\[sources\]: Invalid port"):
        mine("cc100", "http://127.0.0.1:port")


def test_a_missing_file_costs_only_its_own_language(mine, library):
    with Server(FILES) as server:
        run = library(server.url)
        with pytest.raises(UnavailableError, match=r"HTTP 404 for es\.txt\.xz"):
            mine("cc100", language="es", using=run)
        assert_whole(mine("cc100", using=run))


@pytest.mark.parametrize("corpus", ["cc100", "leipzig"])
def test_no_network_gives_up_after_two_tries_with_the_remedy(mine, library, capsys, corpus):
    with closed_port() as url:
        run = library(url, attempts=50)
        for language in ("en", "es", "ru"):
            with pytest.raises(UnavailableError, match=f"the mirror could not be read.*{REMEDY}"):
                mine(corpus, language=language, using=run)
    assert capsys.readouterr().err.count("trying again") == 1


@pytest.mark.parametrize("hide_length", [False, True])
def test_a_connection_that_ends_is_not_a_budget(mine, tmp_path, hide_length):
    with (
        Server(FILES, cut_at=SIZE // 2, hide_length=hide_length) as server,
        pytest.raises(UnavailableError, match=REMEDY),
    ):
        mine("cc100", server.url)
    assert stored(tmp_path, "lines/*/*") == []


def test_an_xz_file_cut_in_half_on_the_server_is_an_error(mine, tmp_path):
    with (
        Server({NAME: FILES[NAME][: SIZE // 2]}) as server,
        pytest.raises(UnavailableError, match=r"en\.txt\.xz: cut short"),
    ):
        mine("cc100", server.url)
    assert stored(tmp_path, "lines/*/*") == stored(tmp_path, "downloads/*/*.xz") == []


@pytest.mark.parametrize("faults", [{}, {"ignore_range": True}, {"busy": 2}], ids=str)
def test_the_next_run_resumes_where_the_last_one_stopped(mine, faults):
    with Server(FILES, cut_at=SIZE // 2) as server:
        with pytest.raises(UnavailableError):
            mine("cc100", server.url)
        vars(server).update(faults, cut_at=None, requests=[])
        assert_whole(mine("cc100", server.url))
    assert set(offsets(server)) == {SIZE // 2}


@pytest.mark.parametrize("budget", [SIZE, 100_000])
@pytest.mark.parametrize(
    "damage", [lambda old: old[:-99] + bytes([old[-99] ^ 1]) + old[-98:], lambda old: old * 2]
)
def test_a_damaged_stored_copy_is_downloaded_again(mine, tmp_path, damage, budget):
    with Server(FILES) as server:
        first = mine("cc100", server.url, lines=999, cc100_bytes=budget)
        [copy] = stored(tmp_path, "downloads/*/*.xz")
        copy.write_bytes(damage(copy.read_bytes()))
        assert mine("cc100", server.url, cc100_bytes=budget) == first
    assert FILES[NAME].startswith(copy.read_bytes())


def test_a_finished_download_serves_later_runs_without_the_server(mine):
    with Server(FILES) as server:
        mine("cc100", server.url, lines=2)
        server.busy, server.requests = ALWAYS, []
        assert_whole(mine("cc100", server.url))
    assert len(server.requests) == 1


def test_a_file_replaced_on_the_server_is_not_served_from_the_cache(mine):
    with Server(cc100_files({"en": ["A red hat."]})) as server:
        mine("cc100", server.url)
        server.files = cc100_files({"en": ["A red cat."]})
        assert texts(mine("cc100", server.url)) == ["A red cat."]


def test_the_budget_gives_the_whole_lines_of_exactly_that_prefix(mine):
    prefix = FILES[NAME][:100_001]
    *whole, half = lzma.LZMADecompressor().decompress(prefix).decode().split("\n")
    assert "red" in half
    with Server(FILES) as server:
        mined = mine("cc100", server.url, cc100_bytes=len(prefix))
    assert texts(mined) == sorted(filter(None, whole))
    [read] = mined.files
    assert (read.bytes, read.stopped) == (len(prefix), "budget")
    assert read.sha256 == hashlib.sha256(prefix).hexdigest()


def test_a_larger_budget_is_not_served_the_smaller_ones_lines(mine):
    with Server(FILES) as server:
        mine("cc100", server.url, cc100_bytes=1000)
        assert_whole(mine("cc100", server.url, cc100_bytes=SIZE))


@pytest.mark.parametrize("cut_after", [None, 66_001])
def test_reading_stops_at_the_first_step_after_every_word_is_filled(mine, monkeypatch, cut_after):
    monkeypatch.setattr(reading, "STEP_BYTES", 2**16)
    rare = [f"The {colour} {thing} is here." for colour in COLOURS for thing in ("hat", "cat")]
    files = cc100_files({"en": LINES[:300] + rare + LINES[300:]})
    prefix = files[NAME][: 2 * 2**16]
    before = lzma.LZMADecompressor().decompress(prefix)
    with Server(files, cut_after=cut_after) as server:
        mined = mine("cc100", server.url, lines=2)
    [read] = mined.files
    assert (read.bytes, read.stopped) == (len(prefix), "filled")
    assert read.sha256 == hashlib.sha256(prefix).hexdigest()
    assert all(len(lines) == 2 for lines in mined.lines.values())
    assert all(text.encode() in before for text in texts(mined))


def test_a_common_word_is_sampled_over_the_whole_prefix(mine):
    with Server(FILES) as server:
        lots = [int(text.split()[1]) for text in texts(mine("cc100", server.url, lines=100))]
    assert {lot * 4 // len(LINES) for lot in lots} == {0, 1, 2, 3}


def test_a_languages_three_leipzig_archives_are_read_whole(mine):
    files = leipzig_files({"ru": sample_texts()["ru"]})
    with Server(files) as server:
        mined = mine("leipzig", server.url, language="ru", cc100_bytes=1)
    assert mined.lines == mine("sample", language="ru").lines
    assert {each.name: each.sha256 for each in mined.files} == {
        f"rus_news_{year}_1M.tar.gz": hashlib.sha256(content).hexdigest()
        for year, content in zip((2019, 2020, 2023), files.values(), strict=True)
    }


def test_one_sources_budget_does_not_cut_anothers_files(mine):
    with Server(FILES | leipzig_files({"en": sample_texts()["en"]})) as server:
        mined = mine("cc100+leipzig", server.url, cc100_bytes=1000)
    assert [file.stopped for file in mined.files] == ["budget", "end", "end", "end"]
    assert mined.lines["blue"] == mine("sample").lines["blue"]


def test_only_the_archives_that_the_user_lacks_are_downloaded(mine, folder):
    files = leipzig_files({"en": sample_texts()["en"]})
    lacking = "eng_news_2020_1M.tar.gz"
    held = folder({f"news/{name}": content for name, content in files.items() if name != lacking})
    with Server(files) as server:
        mined = mine("leipzig", server.url, folder=str(held))
    assert {name for name, _ in server.requests} == {lacking}
    assert mined.lines == mine("sample").lines


def test_a_held_cc100_file_gives_what_its_download_gives(mine, folder):
    with Server(FILES) as server:
        held = mine("cc100", server.url, folder=str(folder(FILES)), cc100_bytes=100_001)
        assert server.requests == []
        assert held == mine("cc100", server.url, cc100_bytes=100_001)


def test_a_damaged_file_of_the_users_is_reported_and_kept(mine, folder):
    held = folder({NAME: FILES[NAME][:-9]})
    with Server(FILES) as server, pytest.raises(InputError, match="cut short"):
        mine("cc100", server.url, folder=str(held))
    assert (held / NAME).read_bytes() == FILES[NAME][:-9]
