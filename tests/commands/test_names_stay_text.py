"""Users' names, from a word list and a profile, in every output."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from support.tiny_run import write_profile

from replication._storage import DATA
from replication.suite.run_folder import read_report

LEMMA, ENCODER, PROFILE = "<script>[x](y)", "a|b[/red]$x$", "=1+1 *<b>"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_they_stay_text(command, tiny, tmp_path):
    (tmp_path / "words").mkdir()
    words = (DATA / "words" / "en.toml").read_text("utf-8").replace('"red" =', f'"{LEMMA}" =')
    (tmp_path / "words" / "en.toml").write_text(words, "utf-8")
    profile = write_profile(
        tmp_path / "p.toml",
        {"mbert": tiny["mbert"], ENCODER: tiny["xlmr-base"]},
        geometry={"corpus": "sample", "encoders": ["mbert", ENCODER], "lines_per_word": 3},
        **{"": {"name": PROFILE, "words": "words"}},
    )
    _, out, _ = command("run", "--profile", profile, "-k", "over-encoder", "--verbose")
    run = tmp_path / "runs" / "latest"

    assert ENCODER in out and re.fullmatch(r"[\w-]+", run.resolve().name)
    assert read_report(run).provenance.settings["name"] == PROFILE
    assert ENCODER in ElementTree.parse(run / "junit.xml").findtext(".//system-out")
    rendered = (
        MarkdownIt("commonmark").enable("table").render((run / "report.md").read_text("utf-8"))
    )
    for page in (Page(rendered), Page((run / "report.html").read_text("utf-8"))):
        assert all(name in page.text for name in (LEMMA, ENCODER, PROFILE))
        assert "script" not in page.tags
    assert not {"b", "em"} & Page(rendered).tags
    assert "y" not in re.findall('href="(.*?)"', rendered)
