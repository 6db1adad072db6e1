"""The tutorial and the page on where an effect lies run as they are written."""

import doctest
import re
import shlex
import shutil

import pytest
from support.tiny_run import write_profile

import replication as rp
from replication._storage import CHECK, PACKAGE
from replication.corpus.words import load_word_list

DOCS = PACKAGE.parent / "docs"
WHERE = (DOCS / "where.md").read_text("utf-8")
CHECKPOINT, DOMAINS = (
    [shlex.split(line)[1:] for line in block.splitlines()]
    for block in re.findall(r"```sh\n(.*?)```", WHERE, re.S)
)


@pytest.mark.models
@pytest.mark.parametrize("page", ["tutorial.md", "where.md"])
def test_the_page_shows_what_the_real_encoders_give(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testfile(DOCS / page, False, optionflags=flags, encoding="utf-8")
    assert tried and not failed
    assert {x.name for x in tmp_path.glob("*.png")} <= {x.name for x in DOCS.glob("pictures/*")}


@pytest.fixture
def on_tiny_encoders(command, tmp_path, monkeypatch):
    tiny = {name: CHECK / name for name in ("mbert", "xlmr-base")}
    profile = write_profile(tmp_path / "p.toml", tiny, "sample", geometry={"lines_per_word": 4})
    monkeypatch.setenv("REPLICATION_PROFILE", str(profile))
    monkeypatch.setattr("replication.report.folder.PAGES", ("report.md",))
    return command


def test_a_checkpoint_gets_a_row_on_the_terminal_and_in_the_report(on_tiny_encoders, tmp_path):
    shutil.copytree(CHECK / "mmbert", tmp_path / "mine")
    status, out, _ = on_tiny_encoders(*CHECKPOINT[0])
    assert status == 0
    for text in out, (tmp_path / "runs/latest/report.md").read_text("utf-8"):
        assert re.search(r"(?m)^(\| )?mine\b.*\[.*(no clear signature|unreliable)", text)


def write_text(folder):
    """Each word of three domains, in four lines of its language's commonest words."""
    folder.mkdir()
    for code in ("en", "ru", "es", "it", "el", "tr"):
        own = load_word_list(code)
        words = [x.lemma for domain in ("color", "kinship", "emotion") for x in own.words(domain)]
        lines = [
            f"{a} {b} {x}."
            for x in words
            for a, b in zip(own.common[:4], own.common[1:5], strict=True)
        ]
        (folder / f"{code}.txt").write_text("\n".join(x.capitalize() for x in lines), "utf-8")


def test_three_domains_go_into_one_table_and_one_plot(on_tiny_encoders, tmp_path):
    write_text(tmp_path / "text")
    statuses, outs, errors = zip(*(on_tiny_encoders(*words) for words in DOMAINS), strict=True)
    assert set(statuses) <= {0, 1}, errors
    assert re.search(r"claim +color +kinship +emotion", outs[-1])
    assert "figure2-pattern" in outs[0] and "figure2-pattern" not in outs[1]
    assert "niece" not in rp.load_run("kinship").grid.rdms["en", "mbert"].index
    exec(re.search(r"```python\n(.*?)```", WHERE, re.S)[1], names := {"rp": rp})
    assert names["table"].low.notna().all() and (tmp_path / "domains.png").exists()
