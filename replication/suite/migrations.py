"""Runs of earlier releases, brought to today's shape as they are loaded.

The functions work on plain JSON trees, before validation. The files on disk and the provenance
never change. This is the engine's record of the past, so it names the bundled papers; what a paper
can mend by itself is in its `Paper.migrate`.
"""

from copy import deepcopy
from typing import Any

from replication.suite.paper import VARIANTS, papers

Tree = dict[str, Any]

VARIANTS_BY_THE_RULE = "0.4.0"  # earlier, a variant's parts were judged by their kind alone
# For a rule that no longer judges the same effect: that effect's key, and its bounds.
FORMER_RULES = {
    "geometry.sentence-invariant": ("mean reliability at 1,200 lines a word", (0.8, None)),
}

# Evidence of format 1 kept all parts side by side. Each one's name there, and its paper and name.
_PARTS = {
    "geometry": ("geometry", "grid"),
    "geometry_variants": ("geometry", VARIANTS),
    "geometry_control": ("geometry", "control"),
    "topology_variants": ("topology", VARIANTS),
} | {
    name: ("topology", name)
    for name in ("figure1", "color", "adjective", "heads", "blues", "shuffled", "entropy", "genre")
}
_VARIED_CLAIMS = {
    "geometry": ["geometry.language-over-encoder", "geometry.language-prototype"],
    "topology": ["topology.h1-survives-controls"],
}


def evidence(tree: Tree, stored_format: int) -> Tree:
    """The content of `evidence.json`, with its arrays attached."""
    tree = _from_format_1(tree) if stored_format == 1 else tree
    for name in tree["papers"].keys() & papers().keys():
        parts = tree["papers"][name].get("parts", {})
        _key_layers(parts.get(VARIANTS, []))
        papers()[name].migrate(parts, deepcopy(tree["provenance"]["settings"].get(name, {})))
    return tree


def report(tree: Tree) -> Tree:
    """The content of `report.json`."""
    settings = tree["provenance"]["settings"]
    # Before 0.3.0 only the domain says whether a bundled paper's published values apply.
    applies = {x: settings.get(x, {}).get("domain", "color") == "color" for x in _VARIED_CLAIMS}
    for result in tree["claims"] + tree["probes"]:
        result.setdefault("comparable", applies.get(result["study"], True))
        _key_layers((result.get("robustness") or {}).get(VARIANTS, []))
    if rdms := tree["exhibits"].get("rdms"):
        rdms.setdefault("comparable", applies["geometry"])
    return tree


def _key_layers(variants: list[Tree]) -> None:
    """Before 0.3.0 variants have no keys, but those of the layers are in order."""
    unkeyed = [x for x in variants if x["group"] == "layer" and not x.get("key")]
    for layer, variant in enumerate(unkeyed):
        variant["key"] = f"layer.{layer}"


def _from_format_1(old: Tree) -> Tree:
    """Format 1 does not say which claims were asked for, so neither does the result."""
    by_paper: Tree = {}
    for was, (paper, name) in _PARTS.items():
        part = old.get(was)
        if name == VARIANTS and part is not None:
            part = [_variant_from_format_1(paper, each) for each in part]
        reasons = {key: old.get(key, {}).get(was) for key in ("unavailable", "crashed")}
        for key, value in ({"parts": part} | reasons).items():
            if value is not None:
                by_paper.setdefault(paper, {}).setdefault(key, {})[name] = value
    return {"provenance": old["provenance"], "papers": by_paper}


def _variant_from_format_1(paper: str, old: Tree) -> Tree:
    # A choice among languages had no bearing on the blues, which are all Russian.
    blues = paper == "topology" and old["group"] != "languages"
    return {
        "group": old["group"],
        "label": old["label"],
        "claims": _VARIED_CLAIMS[paper] + ["topology.blues-dont-split"] * blues,
        "effects": old["effects"],
        "context": {"cells": old["cells"], "families": old["families"]},
    }
