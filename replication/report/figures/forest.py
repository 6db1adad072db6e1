"""Every effect that has a published value, beside that value."""

from matplotlib.axes import Axes

from replication.report.figures import canvas
from replication.suite import wording
from replication.suite.schema import Measured, Result


@canvas.styled()
def panels(claims: list[Result]) -> list[canvas.Panel]:
    """A panel for each claim, since only the effects of one claim share a scale."""
    groups = {claim.id: list(filter(_published, claim.effects)) for claim in claims}
    return [_group(name, effects) for name, effects in groups.items() if effects]


def _published(effect: Measured) -> tuple[float, ...]:
    return (effect.published_range or ()) if effect.published is None else (effect.published,)


def _group(title: str, effects: list[Measured]) -> canvas.Panel:
    figure, axes = canvas.rows(len(effects), 0.36, 0.18)
    for row, effect in enumerate(effects):
        _row(axes, row, effect)
    axes.vlines([0] * len(effects), *_strips(len(effects)), colors=canvas.INK, lw=0.6)
    told = (
        f"{x.name}: ours {wording.span([x])}, published {wording.published(x)}" for x in effects
    )
    return canvas.panel(figure, title, f"Forest plot. {'; '.join(told)}.")


def _strips(count: int) -> tuple[list[float], list[float]]:
    """Each row's lower part, which its name leaves free."""
    return [row - 0.05 for row in range(count)], [row + 0.45 for row in range(count)]


def _row(axes: Axes, row: int, effect: Measured) -> None:
    name = canvas.label(effect.name, 64) + (": undefined" if effect.estimate is None else "")
    axes.text(-0.04, row - 0.16, name, size=canvas.SMALL, transform=axes.get_yaxis_transform())
    y, theirs = row + 0.2, _published(effect)
    axes.axhline(y, color=canvas.FAINT, lw=0.5, zorder=0)
    axes.plot(theirs, [y] * len(theirs), color=canvas.PUBLISHED, lw=7, alpha=0.25)
    axes.plot(theirs, [y] * len(theirs), "D", color=canvas.PUBLISHED, mfc="white", mew=1.2, ms=6)
    if effect.low is not None and effect.high is not None:
        axes.plot([effect.low, effect.high], [y, y], color=canvas.OURS, lw=1.6)
    if effect.estimate is not None:
        axes.plot(effect.estimate, y, "o", color=canvas.OURS, ms=4.5)
