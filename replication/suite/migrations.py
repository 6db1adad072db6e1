"""Reading evidence of format 1, which knew two papers and kept their parts side by side."""

from typing import Any

# Each part's name then, and its paper and name now.
PARTS = {
    "geometry": ("geometry", "grid"),
    "geometry_variants": ("geometry", "variants"),
    "geometry_control": ("geometry", "control"),
    "topology_variants": ("topology", "variants"),
} | {
    name: ("topology", name)
    for name in ("figure1", "color", "adjective", "heads", "blues", "shuffled", "entropy", "genre")
}
_VARIED_CLAIMS = {
    "geometry": ["geometry.language-over-encoder", "geometry.language-prototype"],
    "topology": ["topology.h1-survives-controls"],
}


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """The same evidence in the shape of format 2. Format 1 does not say which claims were run."""
    papers: dict[str, dict[str, Any]] = {}
    for was, (paper, name) in PARTS.items():
        part = old.get(was)
        if name == "variants" and part is not None:
            part = [_variant(paper, each) for each in part]
        reasons = {key: old.get(key, {}).get(was) for key in ("unavailable", "crashed")}
        for key, value in ({"parts": part} | reasons).items():
            if value is not None:
                papers.setdefault(paper, {}).setdefault(key, {})[name] = value
    return {"provenance": old["provenance"], "papers": papers}


def _variant(paper: str, old: dict[str, Any]) -> dict[str, Any]:
    # A choice among languages had no bearing on the blues, which are all Russian.
    blues = paper == "topology" and old["group"] != "languages"
    return {
        "group": old["group"],
        "label": old["label"],
        "claims": _VARIED_CLAIMS[paper] + ["topology.blues-dont-split"] * blues,
        "effects": old["effects"],
        "context": {"cells": old["cells"], "families": old["families"]},
    }
