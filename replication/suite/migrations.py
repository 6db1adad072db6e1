"""Runs of earlier releases, brought to today's shape as they are loaded.

The functions work on plain JSON trees, before validation. The files on disk never change. What they
know of the past is in data/former-releases.toml, so they may name the bundled papers; what a paper
can mend by itself is in its `Paper.migrate`.
"""

from copy import deepcopy
from typing import Any

from replication._storage import DATA
from replication._storage.files import read_toml
from replication.corpus.sources import HOSTS, Corpus
from replication.suite.paper import VARIANTS, papers

Tree = dict[str, Any]
FORMER = read_toml(DATA / "former-releases.toml")


def evidence(tree: Tree, stored_format: int) -> Tree:
    """The content of `evidence.json`, with its arrays attached."""
    tree = _from_format_1(tree) if stored_format == 1 else tree
    _report_mirrors(tree["provenance"])
    for name in tree["papers"].keys() & papers().keys():
        parts = tree["papers"][name].get("parts", {})
        _key_layers(parts.get(VARIANTS, []))
        papers()[name].migrate(parts, deepcopy(tree["provenance"]["settings"].get(name, {})))
    return tree


def report(tree: Tree) -> Tree:
    """The content of `report.json`."""
    _report_mirrors(tree["provenance"])
    settings = tree["provenance"]["settings"]
    # Before 0.3.0 only the domain says whether a bundled paper's published values apply.
    applies = {x: settings.get(x, {}).get("domain", "color") == "color" for x in FORMER["parts"]}
    for result in tree["claims"] + tree["probes"]:
        result.setdefault("comparable", applies.get(result["study"], True))
        _key_layers((result.get("robustness") or {}).get(VARIANTS, []))
    if rdms := tree["exhibits"].get("rdms"):
        rdms.setdefault("comparable", applies["geometry"])
    return tree


def _report_mirrors(provenance: Tree) -> None:
    """Before 0.3.0 a mirror's address stands in the settings, and no departure tells of it."""
    settings = provenance["settings"]
    mirrors = [host for host, url in settings.get("sources", {}).items() if url != HOSTS.get(host)]
    for paper in FORMER["parts"].keys() & settings.keys():
        for source in Corpus(settings[paper].get("corpus", "")).sources:
            told = f"{source.title} is read from a mirror."
            if source.host in mirrors and told not in provenance["departures"].get(paper, []):
                provenance["departures"].setdefault(paper, []).append(told)


def _key_layers(variants: list[Tree]) -> None:
    """Before 0.3.0 variants have no keys, but those of the layers are in order."""
    unkeyed = [x for x in variants if x["group"] == "layer" and not x.get("key")]
    for layer, variant in enumerate(unkeyed):
        variant["key"] = f"layer.{layer}"


def _from_format_1(old: Tree) -> Tree:
    """Format 1 does not say which claims were asked for, so neither does the result."""
    by_paper: Tree = {}
    kinds = {"parts": old} | {kind: old.get(kind, {}) for kind in ("unavailable", "crashed")}
    for paper, names in FORMER["parts"].items():
        own = {
            kind: {name: held[was] for was, name in names.items() if held.get(was) is not None}
            for kind, held in kinds.items()
        }
        if VARIANTS in (parts := own["parts"]):
            parts[VARIANTS] = [_variant_from_format_1(paper, each) for each in parts[VARIANTS]]
        if any(own.values()):
            by_paper[paper] = own
    return {"provenance": old["provenance"], "papers": by_paper}


def _variant_from_format_1(paper: str, old: Tree) -> Tree:
    # A choice among languages had no bearing on the blues, which are all Russian.
    blues = paper == "topology" and old["group"] != "languages"
    return {
        "group": old["group"],
        "label": old["label"],
        "claims": FORMER["varied"][paper] + ["topology.blues-dont-split"] * blues,
        "effects": old["effects"],
        "context": {"cells": old["cells"], "families": old["families"]},
    }
