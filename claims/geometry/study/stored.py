"""The geometry study in a stored run: what `load_run` gives of it, and how older runs are read.

It imports little, so that opening a run stays quick.
"""

from collections.abc import Callable
from typing import Any

from replication._storage.files import validate
from replication.encoders.settings import bundled_encoders
from replication.rsa.analysis import Grid
from replication.rsa.cells import Cells, Geometry
from replication.suite.judging.case import Case


def stored(case: Case[Any]) -> dict[str, Callable[[], Any]]:
    """The attribute `grid` of a stored run."""

    def grid() -> Grid:
        data = validate(Geometry, case.need("grid"), "the evidence", "grid", stored=True)
        return Grid(data, case.seed, case.permutations)

    return {"grid": grid}


def migrate(parts: dict[str, Any], settings: dict[str, Any]) -> None:
    """Fill in what runs before 0.3.0 did not record."""
    if (grid := parts.get("grid")) and not grid.get("tokenizers"):
        # The encoders of one family share a tokenizer.
        families = {name: spec.family for name, spec in bundled_encoders().items()}
        grid["tokenizers"] = [families.get(name) or name for name in grid["encoders"]]
        lines = sum(map(sum, grid["lines"]))
        for views, size in (("without", lines), ("fifths", lines // 5)):
            grid[views] = [{"lines": size} | view for view in grid.get(views, [])]
    for variant in parts.get("variants", []):
        if variant.get("context", {}).get("cells"):
            variant["context"] = {"floors": _floors(variant["effects"], **variant["context"])}


def _floors(effects: dict[str, Any], cells: Any, families: list[str]) -> dict[str, float]:
    """By the effect's key, half of the paper's value on a variant's languages and encoders."""
    from replication.claims.geometry.study.analysis import PublishedGeometry
    from replication.suite.judging.finding import half_of

    published = PublishedGeometry(cells, families, 0)
    return {
        effect.get("key") or effect["name"]: half_of(published.of(getattr(Cells, name)))
        for name in ("advantage", "same_language", "language_accuracy", "accuracy_lead")
        if isinstance(effect := effects.get(f"{name}()"), dict)
    }
