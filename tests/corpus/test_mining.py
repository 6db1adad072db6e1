"""What `rp.mine` takes, and a table of exact lines in place of a corpus."""

import numpy as np
import pandas as pd
import pytest
from support.server import sample_texts

import replication as rp
from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.profiles import load_profile

TEXTS = {code: sample_texts()[code] for code in ("en", "ru")}
FRAME = pd.DataFrame(
    [(text, code.upper()) for code in TEXTS for text in [*TEXTS[code], None]],
    columns=["Text", "language"],
)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_the_same_sentences_give_the_same_lines_in_any_form(tmp_path):
    both = rp.mine("sample", pd.Series(["en", "ru"], index=[7, 3]), per_word=3).by_word
    FRAME.to_csv(tmp_path / "all.csv", sep=";")
    for corpus in (TEXTS, FRAME, tmp_path / "all.csv"):
        assert rp.mine(corpus=corpus, per_word=3).by_word == both
    (book := tmp_path / "book.txt").write_text("\n".join(TEXTS["ru"]), "utf-8")
    russian = {word: lines for word, lines in both.items() if word.language == "ru"}
    assert rp.mine(SAMPLE / "ru.txt", per_word=3).by_word == russian
    assert rp.mine(book, np.array(["ru"]), per_word=3).by_word == russian


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"corpus": None}, "corpus is None"),
        ({"corpus": {}}, "corpus is empty"),
        ({"corpus": {"en": [["a", "red", "hat"]]}}, r"corpus has \['a'"),
        ({"corpus": FRAME[["Text"]]}, "text and language"),
        ({"corpus": FRAME.assign(language=None)}, "language nan"),
        ({"corpus": __file__}, "languages="),
        ({"domain": ["color"]}, r"domain is \['color'\]"),
        ({"languages": [None]}, r"languages is \[None\]"),
        ({"split_sentences": None}, "split_sentences is None"),
        ({"words": 3}, "words is 3"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(rp.InputError, match=message):
        rp.mine(**{"corpus": "sample"} | arguments)


def run_on(corpus, study="geometry"):
    profile = load_profile("sample", {study: {"corpus": str(corpus)}})
    return Run(Workspace(profile, Cache()), profile, study)


@pytest.mark.parametrize("study", ["geometry", "topology"])
def test_a_table_gives_a_run_the_lines_that_it_was_written_from(command, tmp_path, study):
    odd = ["=1+1 is", "'=1 is", "- it is", '"It" is', '"It is', "NA"]
    texts = TEXTS | {"en": TEXTS["en"] + [f"{x} red, a b c d e" for x in odd]}
    for code, rows in texts.items():
        (tmp_path / f"{code}.txt").write_text("\n".join(rows), "utf-8")
    status, out, _ = command("lines", "--corpus", tmp_path, "--study", study, "--table")
    assert status == 0 and "\t=" not in out and "\t-" not in out
    (table := tmp_path / "lines.tsv").write_text(out, "utf-8")
    mined, given = run_on(tmp_path, study), run_on(table, study)
    for domain in ("color", "adjective"):
        ours, theirs = (run.mine(["en", "ru"], domain).by_word for run in (given, mined))
        assert list(ours.items()) == list(theirs.items())
    assert given.has_text("ru") and not given.has_text("es")
    assert len(given.varied(lines_per_word=2).mine(["en"]))
    for other in (given.varied(seed=1), given.varied(window=7)):
        with pytest.raises(rp.UnavailableError):
            other.mine(["en"])


def test_a_table_needs_no_word_but_a_known_concept(tmp_path):
    rows = ["language,concept,start,end,text", "ru,Blue,0,7,Голубое", "ru,blue,0,5,синее"]
    (table := tmp_path / "own.csv").write_text("\n".join([*rows, rows[2]]), "utf-8")
    found = run_on(table).mine(["ru"]).table
    assert found.word.tolist() == ["синий", "синий", "голубой"]
    table.write_text("\n".join([*rows, "ru,teal,0,1,x"]), "utf-8")
    with pytest.raises(rp.InputError, match="teal"):
        run_on(table).mine(["ru"])
