import os
import tomllib
from pathlib import Path

import pytest

from replication._storage.files import MAX_TOML_BYTES, read_plain_file
from replication.cli.options import Options
from replication.errors import InputError
from replication.suite.computing.provenance import cleaned, repeat_files
from replication.suite.evidence import ModelUsed, Provenance
from replication.suite.judging.departures import changed_models
from replication.suite.profiles import load_profile, portable


@pytest.fixture
def profile(tmp_path):
    """Saves a profile, and gives its path."""

    def save(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


def test_the_paper_profile_is_the_papers_set_up():
    paper = load_profile("paper")
    geometry, topology = paper.studies["geometry"], paper.studies["topology"]
    assert (geometry.corpus, geometry.lines_per_word, len(geometry.languages)) == ("cc100", 1200, 6)
    assert (topology.corpus, topology.mined_per_word, topology.lines_per_word) == (
        "leipzig",
        200,
        20,
    )
    assert [paper.encoders[name].layer for name in geometry.encoders] == [8, 8, 16, 8, 15]
    assert not paper.tf32


def test_options_lie_over_the_file_and_the_file_over_what_it_extends(profile):
    path = profile('extends = "sample"\nseed = 3\n[geometry]\nlines_per_word = 7\nwindow = 4')
    found = load_profile(path, {"seed": None, "geometry": {"window": 5, "corpus": None}})
    assert (found.name, found.seed) == ("mine", 3)
    assert (found.studies["geometry"].corpus, found.studies["geometry"].lines_per_word) == (
        "sample",
        7,
    )
    assert found.studies["geometry"].window == 5


FAULTS = [
    (
        "[geometry]\nline_per_word = 5",
        "key 'geometry.line_per_word'. Did you mean 'lines_per_word'",
    ),
    ('[topology]\nencoders = ["mbert"]', "key 'topology.encoders'. Did you mean 'encoder'"),
    ('[geometry]\nencoder = "mbert"', "key 'geometry.encoder'. Did you mean 'encoders'"),
    ("[sources]\ncutof = 1", "key 'sources.cutof'. Remove it"),
    ("[geometery]", "key 'geometery'. Did you mean 'geometry'"),
    ('extend = "sample"', "key 'extend'. Did you mean 'extends'"),
    ("lines_per_word = 5", "unknown key 'lines_per_word'.*own table"),
    ('[geometry]\nencoders = ["mbrt"]', "unknown encoder 'mbrt'. Choose from mbert, xlmr-base"),
    ('[geometry]\nencoders = ["mbert", "mbert"]', "'mbert' is listed twice"),
    ('[geometry]\nlanguages = ["en", "EN"]', "'en' is listed twice"),
    ('[geometry]\nlanguages = ["en"]', "at least 2"),
    ("[encoders.own]\nlayer = 2", "encoders.own.source is missing"),
    ("[geometry]\nlines_per_word = 10001", "lines_per_word = 10001: .* 10000"),
    ("[topology]\nlines_per_word = 251", "lines_per_word = 251: .* 250"),
    ("[topology]\nmax_tokens = 513", "max_tokens = 513: .* 512"),
    ("[topology]\nwindow = 4", "words_after is larger than window"),
    ("permutations = 100001", "permutations = 100001: .* 100000"),
    ("seed = -1", "seed = -1"),
    ('device = "gpu"', "'auto', 'cpu' or 'cuda'"),
    ("geometry = 3", "geometry = 3"),
    ('[sources]\ncc100_url = "mirror/cc-100"', "sources.cc100_url"),
    ('[geometry]\ncorpus = "~no-such-user/text"', "~no-such-user"),
    ('[geometry]\ncorpus = ""', "corpus is empty"),
    ('extends = "papers"', "Give one of .*paper, sample"),
    ("seed = ", "not valid TOML"),
    ("tf32 = true\nseed =\u00a03", r"line 2.*Correct 'seed =\\xa03'"),
    ("", "sets nothing"),
    ('name = "año"'.encode("cp1252"), "not UTF-8"),
    ("#" * (MAX_TOML_BYTES + 1), "larger than 5,000,000 bytes"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_bad_profile_gets_one_line_that_names_it(profile, content, message):
    path = profile(content)
    with pytest.raises(InputError, match=message) as caught:
        load_profile(path)
    assert str(caught.value).startswith(f"{path}: ")
    assert "\n" not in str(caught.value)


def test_a_bad_option_is_blamed_on_the_command_line():
    with pytest.raises(InputError, match=r"^command line: unknown encoder 'bert'"):
        load_profile("sample", {"geometry": {"encoders": ["bert"]}})


def test_an_unknown_profile_lists_the_bundled_ones():
    with pytest.raises(
        InputError, match=r"papers: no such profile. Give .*paper, sample.* or a TOML"
    ):
        load_profile("papers")


def test_a_byte_order_mark_and_windows_line_ends_are_read(profile):
    assert load_profile(profile("\ufeffseed = 3\r\npermutations = 99\r\n")).seed == 3


FOLDERS = """
words = "lists"
sources = { folder = "~/held", cc100_url = "http://me:secret@127.0.0.1/cc" }
geometry = { corpus = "text" }
topology = { corpus = "leipzig", second_corpus = "more/text" }
encoders.own = { source = "./model", layer = 1 }
encoders.mbert = { source = "owner/model" }
encoders.xlmr-base = { layer = 3 }
"""


def test_folders_are_relative_to_the_profile(profile, tmp_path, monkeypatch):
    profile(FOLDERS)
    monkeypatch.chdir(tmp_path.parent)
    found = load_profile(f"{tmp_path.name}/mine.toml")
    assert found.words == str(tmp_path / "lists")
    assert found.sources.folder == str(Path.home() / "held")
    assert found.studies["geometry"].corpus == str(tmp_path / "text")
    assert found.studies["topology"].corpus == "leipzig"
    assert found.studies["topology"].second_corpus == str(tmp_path / "more" / "text")
    assert found.encoders["own"].source == str(tmp_path / "model")


def test_a_new_source_loses_the_pinned_revision_and_a_new_layer_keeps_it(profile):
    found, paper = load_profile(profile(FOLDERS)).encoders, load_profile("paper").encoders
    assert (found["mbert"].source, found["mbert"].revision) == ("owner/model", "main")
    assert (found["xlmr-base"].layer, found["xlmr-base"].revision) == (
        3,
        paper["xlmr-base"].revision,
    )


def test_a_profile_that_travels_holds_no_path_and_no_mirror(profile, tmp_path):
    public = portable(load_profile(profile(FOLDERS)))
    sources = public["sources"]
    assert str(tmp_path) not in str(public)
    assert sources["folder"] == "held/" and "127.0.0.1" not in str(public)
    assert public["encoders"]["mbert"]["source"] == "owner/model"


def test_a_strangers_file_must_be_plain_and_within_its_limit(tmp_path):
    (tmp_path / "plain").write_bytes(b"12345")
    (tmp_path / "link").symlink_to("plain")
    os.mkfifo(tmp_path / "pipe")
    assert read_plain_file(tmp_path / "plain", 5) == b"12345"
    for name, limit in (("plain", 4), ("link", 5), ("pipe", 5), ("absent", 5)):
        with pytest.raises(InputError, match=name):
            read_plain_file(tmp_path / name, limit)


def test_the_case_of_a_bundled_name_does_not_matter(tmp_path):
    (tmp_path / "p.toml").write_text('extends = "Sample"')
    assert load_profile(str(tmp_path / "p.toml")).studies["geometry"].corpus == "sample"


def test_folders_of_one_name_stay_apart_when_a_run_is_repeated(tmp_path):
    news, captions = str(tmp_path / "news" / "text"), str(tmp_path / "captions" / "text")
    study = {"corpus": news, "second_corpus": captions}
    profile = load_profile("sample", {"geometry": study, "topology": study})
    table = tomllib.loads(repeat_files(profile, {})["profile.toml"])
    for name in ("geometry", "topology"):
        assert (table[name]["corpus"], table[name]["second_corpus"]) == ("../text/", "../text-2/")


def test_options_take_folders_and_ids_and_are_recorded_without_paths(tmp_path, monkeypatch):
    for name in ("my runs/a/mbert", "my runs/b/mbert", "here"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "here")
    encoders = f"mbert xlmr-base,../my runs/a/mbert, {tmp_path}/my runs/b/mbert/,owner/model"
    options = Options("check", "../my runs/a", encoders=encoders, downloads=["../my runs/a", "."])
    found = load_profile(options.profile, options.overrides())
    names = found.studies["geometry"].encoders
    assert names == ("mbert", "xlmr-base", "mbert-2", "mbert-3", "model")
    assert [found.encoders[name].source for name in names[2:]] == [
        *(str(tmp_path / "my runs" / each / "mbert") for each in "ab"),
        "owner/model",
    ]
    assert portable(found)["sources"]["folder"] == ["a/", "here/"]
    assert "my runs" not in f"{options.command()} {portable(found)} {repeat_files(found, {})}"


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("no /data/my lab/model/config.json here", "no config.json here"),
        ("OSError: '/data/my lab/model'; /opt/x/y.py", "OSError: 'model'; y.py"),
        ("(https://me:pass@host/a/b?token=1) failed", "(https://host/a/b) failed"),
        ("owner/model, en/ru, 1 / 2, </s>", "owner/model, en/ru, 1 / 2, </s>"),
    ],
)
def test_text_is_cleaned_wherever_it_stands(text, shared):
    assert cleaned({"a": [(text, 1)]}, ["/data/my lab/model"]) == {"a": [(shared, 1)]}


@pytest.mark.parametrize("layer", [None, 4])
def test_a_layer_is_a_departure_only_if_the_profile_chose_it(layer):
    profile = load_profile("sample", {"encoders": {"distilmbert": {"layer": layer}}})
    spec = profile.encoders["distilmbert"]
    used = {"distilmbert": ModelUsed(source=spec.source, revision=spec.revision or "", layer=4)}
    found = changed_models(Provenance(version="", settings=portable(profile), models=used), used)
    assert len(found) == (layer is not None) and "None" not in str(found)
