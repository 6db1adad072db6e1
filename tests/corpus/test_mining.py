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
    packed = [tmp_path / name for name in ("text.csv.gz", "text.tsv.xz", "TEXT.CSV.BZ2")]
    for path, separator in zip(packed, ",\t,", strict=True):
        FRAME.to_csv(path, sep=separator)
    for corpus in (TEXTS, FRAME, tmp_path / "all.csv", *packed):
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
        ({"corpus": {"en": [["a", "red", "hat"]]}}, r"text is \['a'"),
        ({"corpus": FRAME[["Text"]]}, "text and language"),
        ({"corpus": FRAME.assign(language=None)}, "language is None"),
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
    assert found.word.tolist() == ["синий", "голубой"]
    table.write_text("\n".join([*rows, "ru,teal,0,1,x"]), "utf-8")
    with pytest.raises(rp.InputError, match="teal"):
        run_on(table).mine(["ru"])


def test_a_compressed_table_is_not_mined_as_text_and_its_rows_are_counted(tmp_path, capsys):
    rows = [("A red hat.", "en"), ("A red hat.", "en"), ("", "en"), ("Это красный дом.", "rus")]
    pd.DataFrame(rows, columns=["text", "language"]).to_csv(path := tmp_path / "text.csv.gz")
    assert rp.mine(path, languages="en").table.text.tolist() == ["A red hat."]
    said = "4 rows read, 1 used, 1 repeated, 2 left out (1 without text, 1 in the unused language"
    assert f"text.csv.gz: {said} 'rus')" in capsys.readouterr().err
    with pytest.raises(rp.InputError, match="no word list for 'rus'"):
        rp.mine(path)


def test_each_row_of_a_runs_table_is_used_or_left_out_with_a_reason(tmp_path):
    rows = [f"en,red,2,5,A red hat {n}" for n in range(4)]
    rows += [rows[0], "en,RED,2,5,A red hat 1", "en,big,2,5,A big hat", "rus,red,0,7,красный"]
    (table := tmp_path / "own.csv").write_text(
        "\n".join(["language,concept,start,end,text", *rows]), "utf-8"
    )
    profile = load_profile("sample", {"geometry": {"corpus": str(table), "lines_per_word": 3}})
    run = Run(Workspace(profile, Cache()), profile, "geometry")
    assert len(run.mine(["en"])) == 3
    [counts] = run.corpora.row_counts()
    assert (counts.read, counts.used, counts.repeated) == (8, 3, 1)
    assert counts.left_out == {
        "beyond the number of lines a word": 1,
        "repeated under another label": 1,
        "of another domain": 1,
        "in the unused language 'rus'": 1,
    }
    run.mine(["en"], "adjective")
    assert run.corpora.row_counts()[0].used == 4


@pytest.mark.parametrize(
    ("language", "text", "concept", "form"),
    [
        ("nl", "Een gr\u0133s huis.", "grey", "grijs"),
        ("nl", "EEN GR\u0132ZE KAT", "grey", "GRIJZE"),
        ("hr", "To je \u01c9ubičast cvijet.", "purple", "ljubičast"),
        ("it", "Guarda l\u02bcazzurro del mare.", "blue", "azzurro"),
        ("en", "That red\u02bcs too dark.", "red", "red"),
    ],
)
def test_joined_letters_and_the_modifier_apostrophe_hide_no_word(language, text, concept, form):
    [line] = rp.mine({language: [text]}).table.itertuples()
    assert (line.concept.replace("gray", "grey"), line.text[line.start : line.end]) == (
        concept,
        form,
    )


@pytest.mark.parametrize("listed", ["'", "\u02bc"])
def test_any_apostrophe_stands_for_any_other(tmp_path, listed):
    forms = [f"м{listed}ятний", "ятний", "синій", "білий"]
    tables = "".join(f'[tint.c{n}]\nw{n} = ["{x}"]\n' for n, x in enumerate(forms))
    (tmp_path / "uk.toml").write_text(f'name = "Ukrainian"\n{tables}', "utf-8")
    written = [f"м{mark}ятний" for mark in "'\u2019\u2018\u02bc"]
    lines = rp.mine({"uk": [f"Це {x} колір." for x in written]}, words=tmp_path)
    assert {line.form for line in lines} == set(written) and set(lines.table.concept) == {"c0"}


def test_a_run_takes_a_tables_lines_in_order_whatever_their_forms(tmp_path):
    forms = ["rojo", "roja", "rojo", "roja"]
    rows = [f"es,red,{form},0,4,{form} {n}" for n, form in enumerate(forms)]
    (table := tmp_path / "own.csv").write_text(
        "\n".join(["language,concept,word,start,end,text", *rows]), "utf-8"
    )
    profile = load_profile("sample", {"geometry": {"corpus": str(table), "lines_per_word": 2}})
    lines = Run(Workspace(profile, Cache()), profile, "geometry").mine(["es"])
    assert lines.table.text.tolist() == ["rojo 0", "roja 1"]
