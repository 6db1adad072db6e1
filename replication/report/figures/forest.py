"""Our effects beside the published values: all of them in one figure, and a few on each card."""

from dataclasses import replace

from replication.report.figures.dots import Dots, Row
from replication.report.figures.plate import Plate
from replication.suite import wording
from replication.suite.registry import papers
from replication.suite.schema import Measured, Result

NAME = "forest"
_ON_A_CARD = 4
_SIZES = {"consistent": "consistent", "smaller": "ours is smaller", "larger": "ours is larger"}


def plate(claims: list[Result]) -> Plate:
    """A plot for each claim, since only the effects of one claim share a scale."""
    plots = [
        Dots(wording.statement(claim), rows, claim.study, link=claim.id)
        for claim in claims
        if (rows := [_row(each.name, each) for each in claim.effects if _published(each)])
    ]
    caption = (
        "A dot is ours, with its 95% interval. A diamond is the published value, or an end of the "
        "published range. The upright line is 0, and each plot has its own scale."
    )
    return Plate(NAME, "Our effects beside the published values", caption, dots=plots)


def card(claim: Result) -> Dots | None:
    """Where nothing was published, an effect is drawn against the bounds of its rule."""
    chosen = papers()[claim.study].cards.get(claim.id) if claim.study in papers() else None
    labels = chosen.rows.items() if chosen else ()
    named = [(label, effect) for key, label in labels if (effect := claim.effect(key))]
    title = chosen.measure if chosen and named else ""
    if not named:
        parts = [x for x in claim.parts if _published(x)] or [x for x in claim.parts if x.bounds]
        named = [(part.name, part) for part in (parts or claim.parts)[:_ON_A_CARD]]
    rows = [_bounded(_row(label, effect), effect) for label, effect in named]
    return Dots(title, rows, claim.study) if rows else None


def _published(effect: Measured) -> tuple[float, ...]:
    return (effect.published_range or ()) if effect.published is None else (effect.published,)


def _row(label: str, effect: Measured) -> Row:
    if not (theirs := _published(effect)):
        return Row(label, effect)
    values = " to ".join(dict.fromkeys(map(wording.number, theirs)))
    size = f": {_SIZES[effect.size]}" if effect.size else ""
    return Row(label, effect, f"published {values}{size}", theirs)


def _bounded(row: Row, effect: Measured) -> Row:
    ends = tuple(end for end in effect.bounds or () if end is not None)
    return row if row.published else replace(row, bounds=ends)
