"""Phrases that several of the geometry study's sentences use."""

import math

from replication.stats.effect import Effect
from replication.suite.wording import number


def percent(share: float | None) -> str:
    return "undefined" if share is None else f"{round(100 * share)}%".replace("-", "−")


def percent_interval(share: Effect) -> str:
    return "" if share.low is None else f" [{percent(share.low)}, {percent(share.high)}]"


def agreements(language: float | None, encoder: float | None) -> str:
    return f"ρ {number(language)} for the same language, {number(encoder)} for the same encoder"


def hits(language: float, encoder: float, rdms: int, languages: int, encoders: int) -> str:
    if not math.isfinite(language + encoder):
        return "undefined"
    return (
        f"language named for {language:.0f} of {rdms} RDMs (chance {rdms / languages:.3g}), "
        f"encoder for {encoder:.0f} (chance {rdms / encoders:.3g})"
    )
