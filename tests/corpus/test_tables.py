"""Users' tables and files: every shape gives the same lines, and every row is accounted for."""

import csv
import lzma
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import replication as rp
from replication.corpus.tables import COLUMNS, read_table, sentence_table

KWIC = [
    ("sv", "yellow", "gul", "Där står en", "gul", "bil"),
    ("en", "black", "black", "A 🐈 and a", "black", "dog, too"),
    ("en", "red", "red", "", "Red", ", he said."),
    ("en", "green", "green", 'The "', "green", '" one'),
    ("ru", "blue", "голубой", "Над нами", "голубое", "небо"),
]
TEXTS = [
    "Där står en gul bil",
    "A 🐈 and a black dog, too",
    "Red, he said.",
    'The "green" one',
    "Над нами голубое небо",
]
PARTS = pd.DataFrame(KWIC, columns=["language", "concept", "word", "left", "keyword", "right"])
START = [text.index(form) for text, form in zip(TEXTS, PARTS.keyword, strict=True)]
SPANS = PARTS.iloc[:, :3].assign(text=TEXTS, start=START, end=START + PARTS.keyword.str.len())


def rows(table, **options):
    return rp.Lines.from_table(table, **options).table[COLUMNS[1:]].to_numpy().tolist()


EXPECTED = SPANS.to_numpy().tolist()


@pytest.mark.parametrize(
    "names",
    [
        ("left", "keyword", "right"),
        ("Left Context", "Hit", "Right Context"),
        ("Left", "KWIC", "Right"),
        ("Context before", "Query item", "Context after"),
        ("pre", "keyword", "post"),
        ("left_context", "Node", "right_context"),
        ("left", "word", "right"),
    ],
)
def test_a_concordancers_columns_give_the_lines_and_the_lists_their_concepts(names):
    assert rows(PARTS.iloc[:, [0, 3, 4, 5]].set_axis(["lang", *names], axis=1)) == EXPECTED


SHAPES = {
    "offsets alone": SPANS.drop(columns=["concept", "word"]),
    "text and lemma": SPANS[["language", "text", "word"]],
    "text and form": SPANS[["language", "concept", "text"]].assign(word=PARTS.keyword),
    "sentence and target": PARTS[["language"]].assign(Sentence=TEXTS, Target=PARTS.keyword),
    "contexts with their spaces": PARTS.assign(
        left=[x.text[: x.start] for x in SPANS.itertuples()],
        right=[x.text[x.end :] for x in SPANS.itertuples()],
    ),
    "NLTK's lists": PARTS.assign(left=PARTS.left.str.split(), right=PARTS.right.str.split()),
    "sentence tags": PARTS.assign(left="<s> " + PARTS.left, right=PARTS.right + " </s><s>"),
    "decomposed accents": PARTS.assign(left=PARTS.left.str.normalize("NFD")),
    "no-break spaces": SPANS[["language", "word"]].assign(text=SPANS.text.str.replace(" ", "\xa0")),
    "a missing context": PARTS.replace("", None),
    "nullable columns": SPANS.convert_dtypes(),
    "categories": SPANS.astype({"language": "category", "text": "category"}),
    "an index named id": SPANS.rename_axis("id"),
    "an id in the index and a column": SPANS.assign(id=list("vwxyz")).set_index("id", drop=False),
    "language in the index": SPANS.set_index("language"),
    "language in both": SPANS.set_index("language", drop=False),
    "labels in both": SPANS.set_index(["language", "concept"], drop=False),
    "every row five times": pd.concat([SPANS] * 5),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes_give_the_same_lines(shape):
    assert rows(SHAPES[shape]) == EXPECTED
    assert len(sentence_table(rp.Lines.from_table(SHAPES[shape]).first(1).table)[0]) == 5


def test_a_users_columns_are_kept_even_under_our_names():
    table = rp.Lines.from_table(PARTS.assign(id=list("vwxyz"), text="a.txt", genre="news")).table
    assert table.loc[0, ["own_id", "own_text", "genre", "left"]].tolist() == [
        *("v", "a.txt", "news", "Där står en")
    ]


def test_the_language_comes_from_an_argument_or_from_the_files_name(tmp_path):
    english = PARTS.loc[1:3, ["left", "keyword", "right"]]
    title = '"corpus","bnc"\n"query","[lemma=""red""]"\n\n'
    for name in "en_colours.csv", "entries.csv":
        (tmp_path / name).write_text(title + english.to_csv(index=False), "utf-8")
    assert rows(english, language="EN") == rows(tmp_path / "en_colours.csv") == EXPECTED[1:4]
    with pytest.raises(rp.InputError, match="give it one 'language'"):
        rows(tmp_path / "entries.csv")


def test_what_is_left_out_is_counted_aloud(capsys):
    given = [("en", "a red car", "red")] * 3 + [("en", "a reddish car", "red"), (None, None, None)]
    given += [("en", "Red is red", "red"), ("en", "a teal car", "teal"), ("rus", "синий", "синий")]
    lines = rp.Lines.from_table(pd.DataFrame(given, columns=["language", "text", "word"]))
    assert lines.table.index.tolist() == [0]
    assert capsys.readouterr().err == (
        "table: 8 rows read, 1 used, 2 repeated, 5 left out (1 empty, 1 whose word is not in its "
        "text, 1 whose word is in its text more than once, 1 in 'rus', which has no word list, "
        "1 whose word is not in the word lists)\n"
    )


ROW = st.tuples(
    st.sampled_from(["en", "ES", "xx"]),
    st.sampled_from(["a red car", "red, red", "un coche rojo", "a big teal car"]),
    st.sampled_from(["red", "rojo", "teal", "big"]),
)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(ROW | st.just(("", None, " ")), max_size=25), st.randoms())
def test_rows_in_equal_rows_accounted_for_in_any_order(given, random):
    given = [("en", "a red car", "red"), *given]
    one, other = (
        rp.Lines.from_table(pd.DataFrame(x, columns=["language", "text", "word"]), domain="color")
        for x in (given, random.sample(given, len(given)))
    )
    usable = [x for x in given if x in (given[0], ("ES", "un coche rojo", "rojo"))]
    assert (len(one), one.rows.repeated) == (len({*usable}), len(usable) - len({*usable}))
    assert len(one) + one.rows.repeated + sum(one.rows.left_out.values()) == len(given)
    assert one.rows == other.rows and one.by_word == other.by_word


def counted_in(encoding, size):
    def recount(column):
        return [len(x.encode(encoding)) // size for x in map(lambda a, b: a[:b], TEXTS, column)]

    return SPANS.assign(start=recount(SPANS.start), end=recount(SPANS.end))


SHIFTED = {
    "count from 1.": SPANS.assign(start=SPANS.start + 1, end=SPANS.end + 1),
    "offsets have an inclusive end": SPANS.assign(end=SPANS.end - 1),
    "from 1 and have an inclusive end": SPANS.assign(start=SPANS.start + 1),
    "UTF-8 bytes": counted_in("utf-8", 1),
    "UTF-16 units": counted_in("utf-16-le", 2),
    "characters, as when offsets count from the start of a document": SPANS.assign(
        start=SPANS.start + 400, end=SPANS.end + 400
    ),
    "cuts a word, as when offsets count from the start of a document": SPANS.assign(
        start=SPANS.start + 2, end=SPANS.end + 2
    )[1:],
}


@pytest.mark.parametrize("cause", SHIFTED)
@pytest.mark.parametrize("listed", [True, False])
def test_shifted_spans_are_refused_with_their_likely_cause(cause, listed):
    table = SHIFTED[cause]
    with pytest.raises(rp.InputError, match=r"row \d.*" + re.escape(cause)):
        rows(table if listed else table.assign(language="xx", concept="c", word="w"))


def span(text, start, end, **columns):
    row = {"language": "xx", "concept": "c", "text": text, "start": start, "end": end}
    return pd.DataFrame([row | columns])


@pytest.mark.parametrize(
    "table",
    [
        span("ein dunkelrotes Auto", 10, 13, language="de"),
        span("a reddish car", 2, 5, concept="red"),
        span("lasi punaviiniä", 5, 9),
        span("un libro rosso", 9, 13, keyword="ross"),
        span("一辆红色的车", 2, 4),
        span("a blood-red car", 8, 11),
    ],
)
def test_a_part_of_a_word_can_be_the_target(table):
    assert rows(table)[0][-2:] == [table.start[0], table.end[0]]


class Frame:
    __module__ = "polars.dataframe.frame"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (span("a red car", 2, 5, language=False), "row 0: language is 'False'"),
        (span("a red car \ud83d", 2, 5), "row 0: text .* surrogate"),
        (span("a red car", 2, 5, word="\udce9"), "row 0: word .* surrogate"),
        (span("på en blå bil", 7, 11, word="blå"), "'blå' if the offsets count UTF-8 bytes"),
        (span("a café", 2, 2), "start is 2"),
        (Frame(), "is a polars.Frame; give a pandas DataFrame"),
        (SPANS[["language", "text"]], "text, start and end; by left, keyword and right.*and word"),
        (PARTS.drop(columns="right"), "text, start and end; by left, keyword and right"),
        (SPANS[["language", "text"]].assign(word="x"), "0 used, 5 left out"),
        (SPANS[:0], "is empty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(table, message):
    with pytest.raises(rp.InputError, match=message) as refusal:
        rows(table)
    str(refusal.value).encode()  # it can be printed


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.csv.gz", "a.tsv.xz", "a.csv.bz2"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
def test_a_file_gives_what_its_dataframe_gives(tmp_path, name, quoting):
    table = pd.concat([SPANS, span('"NA"; a,\r\nb', 1, 3, word="w")], ignore_index=True)
    table.to_csv(tmp_path / name, sep=",\t"[".tsv" in name], quoting=quoting, index=False)
    assert rp.Lines.from_table(tmp_path / name).table.equals(rp.Lines.from_table(table).table)


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Take the red one.', "It is blue.", 'Not the green one."'],
        ['"Red" is a word', 'a 5" nail'],
        ['"Never closed', "a red car"],
    ],
)
def test_quotation_marks_in_a_plain_file_are_text(tmp_path, texts, separator):
    content = [f"language{separator}text", *(f"en{separator}{text}" for text in texts)]
    (tmp_path / "a.tsv").write_text("\n".join(content))
    assert sentence_table(tmp_path / "a.tsv")[0].text.tolist() == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'language,text\nen,"a, b"\n\nen,"Red" it is\n', "row 4 has a quotation mark"),
        (b"language,text\nen,a\nen,b, c\n", "line 3"),
        (b"language,text\nen,a\n\n,\n,b\n", "row 5: language is ''"),
        ("language,text\nen,café".encode("cp1252"), "UTF-8"),
        (b"\n", "empty"),
    ],
)
def test_a_faulty_file_is_refused_by_row(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(rp.InputError, match=message):
        sentence_table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "content", [b",a\ra,0\r", b"\xef\xbb\xbfsep=;\r\n;a\r\na;0", b"\n\ta\na\t0\n\n"]
)
def test_a_file_is_read_however_a_spreadsheet_saved_it(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert read_table(tmp_path / "a.csv").to_dict("list") == {"": ["a"], "a": ["0"]}


def test_a_files_rows_have_the_labels_that_pandas_gives_them(tmp_path):
    header, *body = SPANS.to_csv(index=False).splitlines()
    (path := tmp_path / "a.csv").write_text("\n".join([header, "", ",,,,,", *body]), "utf-8")
    lines = rp.Lines.from_table(path)
    assert lines.where(pd.read_csv(path).language == "ru").table.word.tolist() == ["голубой"]
    assert read_table(path).index.tolist() == [3, 4, 5, 6, 7, 8]


def test_no_row_is_lost_after_padding_between_compressed_streams(tmp_path):
    parts = b"language,text\nen,a red car\n", b"en,a blue car\n"
    (tmp_path / "a.csv.xz").write_bytes(bytes(4).join(map(lzma.compress, parts)))
    assert sentence_table(tmp_path / "a.csv.xz")[0].text.tolist() == ["a red car", "a blue car"]


def test_a_word_between_contexts_is_one_word_in_any_of_its_forms():
    table = pd.DataFrame({"left": "un", "word": ["Rojo", "rojo", "roja"], "right": "."})
    lines = rp.Lines.from_table(table.assign(concept="red"), language="es")
    assert lines.table.word.tolist() == ["rojo"] * 3


def test_a_folder_of_word_lists_that_is_no_path_is_named():
    with pytest.raises(rp.InputError, match="words is 3; give a path"):
        rp.Lines.from_table(SPANS, words=3)
