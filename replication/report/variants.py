"""A claim's variants, arranged for a table or a figure."""

from replication.suite.schema import Measured, Result, VariantResult

MAIN = "main run"
LAYER = "layer"  # the group whose variants run from the first layer to the last


def grouped(claim: Result) -> dict[str, list[VariantResult]]:
    """By kind of choice, each in the order declared."""
    groups: dict[str, list[VariantResult]] = {}
    for variant in claim.robustness.variants if claim.robustness else []:
        groups.setdefault(variant.group, []).append(variant)
    return groups


def part_of(variant: VariantResult, main: Measured) -> Measured | None:
    """The variant's value for a part of the main run's rule."""
    return next((x for x in variant.effects if main.key == x.key or main.name == x.name), None)
