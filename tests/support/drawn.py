"""Small reports written out by hand, and readers for the page and the figures drawn from them."""

from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np

from replication.suite.evidence import Provenance
from replication.suite.profiles import load_profile
from replication.suite.schema import (
    Card,
    Credit,
    Measured,
    PaperNote,
    Report,
    Rerun,
    Result,
    Robustness,
    Row,
    SharedCells,
    TextTable,
    VariantResult,
)

SVG = "{http://www.w3.org/2000/svg}"


def part(name="Δ", estimate=0.25, verdict="PASS", **fields):
    interval = {} if estimate is None else {"low": estimate - 0.05, "high": estimate + 0.05}
    rule = {"kind": "present", "rule": "must be above 0", "verdict": verdict}
    return Measured(name=name, estimate=estimate, **interval | rule | fields)


def shown_beside(name, estimate, **fields):
    return part(name, estimate, None, kind=None, rule=None, **fields)


def result(name="geometry.first", **fields):
    texts = "statement", "source", "rule", "method", "command", "reason", "published", "ours"
    defaults = {key: f"the {key} of {name}" for key in texts} | {
        "study": "geometry",
        "headline": False,
        "verdict": "PASS",
        "model_written": False,
        "caveats": [],
        "notes": [],
        "departures": [],
        "effects": [part(published=0.26)],
    }
    return Result(id=name, **defaults | fields)


def variant(label, group="method", verdict="PASS", estimate=0.2):
    effects = [] if verdict == "NOT RUN" else [part(estimate=estimate, verdict=verdict)]
    return VariantResult(
        group=group, label=label, verdict=verdict, reason=f"because {label}", effects=effects
    )


def robustness(*variants):
    return Robustness(sentence="Holds in some variants.", variants=list(variants))


def rdms(languages=("en", "ru"), encoders=("mbert", "xlmr-base"), concepts=("red", "blue", "gray")):
    cells, pairs = len(languages) * len(encoders), len(concepts) * (len(concepts) - 1) // 2
    values = np.random.default_rng(0).random((cells, pairs))
    return {
        "languages": list(languages),
        "encoders": list(encoders),
        "concepts": list(concepts),
        "rdms": values.tolist(),
        "correlations": np.atleast_2d(np.corrcoef(values)).tolist(),
    }


def exhibits(value=0.6, **fields):
    """One of each, with `value` wherever a number may be undefined."""
    null = {"edges": [-0.1, 0, 0.1], "counts": [40, 60], "z": value}
    cell = {"metric": "wasserstein", "dim": 0, "z": value}
    pair = {"languages": ["Dutch", "Polish"], "gap": 0.4, "loops": value, "components": 0.7}
    return {
        "rdms": rdms(),
        "barcode": {
            "tokens": ["a", "b"],
            "graph": [[0, value], [value, 0]],
            "bars": [[0, 0, value]],
        },
        "language_effects": [cell | {"domain": "color", "subset": "all"}],
        "head_map": {
            "z": [[[value] * 3] * 2] * 2,
            "significant": [[[False, False, True], [False] * 3]] * 2,
        },
        "table1": [cell | {"test": "blues", "p": value and 0.012}],
        "nulls": [cell | {"observed": 0.2, "free": null, "within_length": null}],
        "language_pairs": [pair],
    } | fields


def report(*claims, profile="by hand", **fields):
    settings = load_profile("paper").table() | {"name": profile}
    note = PaperNote(
        title="A title",
        authors="",
        url="https://example.org/paper",
        summary="A summary.",
        texts={"corpus": "some novels"},
        credits=[Credit(name="Novels", makers="Ann", licence="CC0", url="https://example.org/n")],
        scope="2 of the paper's 5 encoders",
        measure="the signature",
        terms={"RDM": "A table of distances.", "Δ": "A lead."},
        encoders=["mBERT", "mine"],
        languages=["English", "Russian"],
        cards={"geometry.star": Card(measure="Agreement", rows={"Δ": "The lead"})},
    )
    defaults = {
        "probes": [],
        "departures": {"geometry": ["The text is another."]},
        "evidence": "5e" * 32,
        "provenance": Provenance(version="1", settings=settings),
        "exhibits": {},
        "papers": dict.fromkeys(("geometry", "topology"), note),
    }
    return Report(claims=list(claims), **defaults | fields)


def whole(**fields):
    """A report with something in every section, and a link of every kind."""
    headline = result(
        "geometry.star",
        headline=True,
        verdict="INCONCLUSIVE",
        plain="An RDM follows the language.",
        shows=["Word counts do as well.", "So Δ says little."],
        table=TextTable(
            title="Mean ρ of two RDMs",
            columns=["Paper, all 30", "Ours"],
            rows=[["The lead", ".263", ".250 [.200, .300]"]],
            note="A table's note.",
        ),
        shared=SharedCells(label="4 shared RDMs", published=".379", ours=".338"),
        our_choices="The test is ours.",
        figures=["rdms", "no-such-figure"],
        caveats=["It rests on one word."],
        notes=["A note."],
        departures=["Fewer lines."],
        effects=[
            part("Δ", 0.25, "INCONCLUSIVE", published=0.4, size="smaller"),
            shown_beside("a check", 0.5),
            shown_beside("full", 0.3),
        ],
        rows=[Row(label="The encoders", value="full", there="YES")],
        robustness=robustness(
            *(variant(f"the layer is {layer} of 2", "layer") for layer in range(3)),
            variant("no centring", verdict="FAIL", estimate=-0.1),
            variant("English is left out", "left out", "NOT RUN"),
        ),
    )
    probe = result(
        "probe.counts",
        verdict="NO",
        published="",
        bears_on=["geometry.star", "geometry.unselected"],
        effects=[
            part("counts", 0.6, "NO"),
            shown_beside("pieces", 0.55),
            shown_beside("all", 0.7),
            shown_beside("loss", 0.1, low=0.08, high=0.13),
        ],
        rows=[
            Row(label="Counts", value="counts", full="all", loss="loss", chance=0.5, there="YES"),
            Row(label="Pieces", value="pieces", chance=0.5, there="UNCLEAR"),
            Row(label="On average", value="pieces", there="UNCLEAR", average=True),
            Row(label="People", value="pieces", there="UNCLEAR", measure="another scale"),
        ],
    )
    rowless = result("probe.human", verdict="UNCLEAR", published="")
    stopped = result("probe.own", verdict="NOT RUN", published="", effects=[])
    rerun = Rerun(command="replication run --profile repeat/profile.toml", needs=["novels/"])
    plain = result("topology.plain", study="topology")
    again = result("geometry.again", follows="geometry.star")
    encoders = TextTable(
        title="Encoder",
        columns=["Signature"],
        rows=[["mBERT", ".22 [.18, .26]"], ["mine", ".01 [−.02, .04]"]],
        note="mine has no signature.",
    )
    papers = report().papers
    papers["geometry"] = papers["geometry"].model_copy(update={"tables": {"encoders": encoders}})
    defaults = {"probes": [probe, rowless, stopped], "rerun": rerun, "papers": papers}
    return report(headline, plain, again, **defaults | fields)


def missing(made, encoder):
    """The same report, of a run that could not get an encoder."""
    provenance = made.provenance.model_copy(update={"missing_encoders": {encoder: "no such model"}})
    return made.model_copy(update={"provenance": provenance})


def report_naming(name):
    """A report with `name` wherever a user's own words can reach."""
    claim = result(
        headline=True,
        verdict="FAIL",
        **dict.fromkeys(("reason", "command", "ours", "plain", "statement"), name),
        **{key: [name] for key in ("caveats", "notes", "departures", "shows")},
        effects=[part(name, published=0.3), shown_beside("other", -0.1)],
        rows=[Row(label=name, value="other", there="NO")],
        robustness=robustness(variant(name)),
        table=TextTable(title=name, columns=[name], rows=[[name, name]], note=name),
        shared=SharedCells(label=name, published=name, ours=name),
    )
    grid = rdms(("en", name), ("mbert", name), ("red", "blue", name))
    return report(claim, profile=name, departures={"geometry": [name]}, exhibits={"rdms": grid})


class _Tree(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder = ElementTree.TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        if tag in ("meta", "img", "br"):
            self.builder.end(tag)

    def handle_startendtag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        self.builder.end(tag)

    def handle_endtag(self, tag):
        assert self.builder.end(tag).tag == tag

    def handle_data(self, data):
        self.builder.data(data)


def parse(page):
    tree = _Tree()
    tree.feed(page)
    return tree.builder.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def svg_of(image):
    return b64decode(image.get("src").removeprefix("data:image/svg+xml;base64,"))


def svg_texts(svg):
    return [text(each) for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]
