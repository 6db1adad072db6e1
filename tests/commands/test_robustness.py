"""`--robustness`, end to end on tiny encoders."""

import json
import re
import shutil
from html import unescape

import pytest
from support.tiny_run import effects, write_profile

from replication._storage import CHECK, DATA, REFERENCE
from replication.claims.geometry.study.side_checks import EMBEDDINGS
from replication.claims.topology import PAPER
from replication.suite.run_folder import read_report

pytestmark = pytest.mark.usefixtures("undrawn")


def with_one_head_a_layer(model, folder):
    config = shutil.copytree(model, folder) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_attention_heads": 1}))
    return folder


def test_every_declared_variant_is_reported(command, tiny, tmp_path):
    tiny = tiny | {"mbert": with_one_head_a_layer(tiny["mbert"], tmp_path / "mbert")}
    geometry = {"corpus": "sample", "lines_per_word": 4, "languages": ["en", "ru", "es", "it"]}
    geometry["encoders"] = ["mbert", "xlmr-base", "xlmr-large"]
    topology = {"corpus": "sample", "lines_per_word": 4, "mined_per_word": 4}
    profile = write_profile(
        tmp_path / "p.toml", tiny, geometry=geometry, topology=topology, robustness={"samples": 2}
    )
    run = "run", "--profile", profile, "-k", "headline and published"
    status, out, _ = command(*run, "--robustness", "--out", "varied")
    report = read_report(tmp_path / "varied")

    assert status == 0 and "model-written" in out
    variants = [claim.robustness.variants for claim in report.claims]
    assert list(map(len, variants)) == [25 + 6 + 4 + 3 + 2] * 2 + [5 + 3 + 2, 4]
    for claim, own in zip(report.claims, variants, strict=True):
        assert claim.robustness.sentence and "ERROR" not in {each.verdict for each in own}
        estimates = [tuple(x.estimate for x in each.effects) for each in own if each.effects]
        assert len(set(estimates)) > len(own) / 2
    usual = next(each for each in variants[0] if "16 of 24" in each.label)
    assert [(x.key, x.floor) for x in usual.effects] == [
        (x.key, x.floor) for x in report.claims[0].parts
    ]
    assert usual.effects[0].estimate == report.claims[0].parts[0].estimate
    assert all(claim.shows for claim in report.claims)

    command(*run[:-1], "headline", "--out", "plain")
    # The variants add a check on the embedding layer, and change no other effect.
    assert effects(tmp_path / "plain") == {
        claim.id: [each for each in claim.effects if EMBEDDINGS not in each.key]
        for claim in report.claims
    }
    assert command("audit", "varied")[0] == 0


def test_another_domain_and_encoder_are_never_called_by_the_papers_names(command, tmp_path):
    """The sample's colour words, as other concepts of another domain."""
    (tmp_path / "words").mkdir()
    for path in (DATA / "words").glob("*.toml"):
        words = path.read_text("utf-8").replace("[color.", "[paint.p")
        (tmp_path / "words" / path.name).write_text(words, "utf-8")
    own = {"domain": "paint", "second_corpus": str(CHECK / "second")}
    geometry = own | {"lines_per_word": 6, "languages": ["en", "ru", "es", "it"]}
    geometry |= {"encoders": ["xlmr-base", "mmbert"], "other_encoders": ["mdeberta"]}
    topology = own | {"encoder": "xlmr-base", "other_encoder": "mdeberta", "window": 4}
    topology |= {"words_after": 4, "parallel_corpus": str(CHECK / "parallel")}
    tables = {"": {"words": "words"}, "robustness": {"samples": 0}}
    encoders = {name: CHECK / name for name in ("xlmr-base", "mmbert", "mdeberta")}
    profile = write_profile(
        tmp_path / "p.toml", encoders, "sample", geometry=geometry, topology=topology, **tables
    )
    _, out, _ = command("run", "--profile", profile, "--robustness", "--verbose", "--out", "out")
    report = read_report(tmp_path / "out")
    assert "ERROR" not in {x.verdict for x in report.results}
    assert max(map(len, out.splitlines())) <= 100

    page, markdown = ((tmp_path / "out" / f"report.{x}").read_text("utf-8") for x in ("html", "md"))
    page = unescape(re.sub(r"(?s)<style.*?</style>|<.*?>", "", page))
    allowed = [x.title for x in report.papers.values()]
    allowed += ["topology color", "paint, not color"]  # the keys of a part and of a domain
    allowed += [x.id.partition(".")[2] for x in report.results if "colo" in x.id]
    for text in (out, markdown, page):
        text = re.sub("|".join(map(re.escape, allowed)), "", text)
        assert not re.findall(r"(?i)colou?r.{0,60}", text)

    loops = [x for x in report.results if x.study == "topology" and "figure1" not in x.id]
    told = [x.model_dump_json(exclude={"departures"}) for x in loops]
    told.append(report.papers["topology"].model_dump_json(exclude={"title"}))
    assert not re.findall(r"mBERT.{0,60}", " ".join(told))


def test_no_published_figure_stands_beside_a_run_that_is_not_comparable():
    report = read_report(REFERENCE)
    other = [claim.model_copy(update={"comparable": False}) for claim in report.claims]
    for claims, shown in ((report.claims, True), (other, False)):
        plates = {x.name: x for x in PAPER.figures(report.model_copy(update={"claims": claims}))}
        assert len(plates["heads"].panels) == 2 + 2 * shown
        assert len(plates["table1"].table) == 4 + 3 * shown
