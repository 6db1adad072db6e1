"""`--robustness` and `pytest claims/`, end to end on tiny encoders."""

import json
import shutil
from xml.etree import ElementTree

from support.tiny_run import effects, finish, start, write_profile

from replication._storage.paths import CLAIMS
from replication.papers.color_geometry.stand_ins import EMBEDDINGS
from replication.suite.run_folder import read_report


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
    assert "The stored report.json agrees" in command("audit", "varied")[1]


def test_pytest_itself_writes_the_same_report(command, tiny, tmp_path):
    geometry = {"corpus": "sample", "lines_per_word": 4, "encoders": ["mbert", "xlmr-base"]}
    profile = write_profile(tmp_path / "p.toml", tiny, geometry=geometry)
    chosen = "--profile", profile, "-k", "figure1 or over-encoder or mmbert"
    status, _, _ = command("run", *chosen, "--out", "ours")
    options = "--out", "pytest", "--junitxml", "j.xml", "-m", "published", "-p", "no:cacheprovider"
    done = finish(start(CLAIMS, *chosen, *options, cwd=tmp_path, module="pytest"))
    assert done.returncode == status == 1, done.stdout
    assert effects(tmp_path / "pytest") == effects(tmp_path / "ours")

    def outcomes(path):
        cases = ElementTree.parse(path).iter("testcase")
        return [[x.tag for x in case if x.tag != "system-out"] for case in cases]

    assert outcomes(tmp_path / "j.xml") == outcomes(tmp_path / "ours" / "junit.xml")
    assert outcomes(tmp_path / "j.xml")[1:] == [["skipped"], ["failure"]]
