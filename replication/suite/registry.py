"""The installed papers, and their claims and controls."""

import re
from difflib import get_close_matches
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from replication.errors import InputError
from replication.suite.paper import Entry, Paper

GROUP = "replication.papers"


@cache
def papers() -> dict[str, Paper]:
    """The bundled ones first. They are found in the same way as any other."""
    points = sorted(
        set(entry_points(group=GROUP)),
        key=lambda point: (not point.module.startswith("replication."), point.name),
    )
    found: dict[str, Paper] = {}
    for point in points:
        paper = _load(point)
        if found.setdefault(paper.name, paper) is not paper:
            raise InputError(f"two installed papers are named {paper.name!r}. Uninstall one.")
    if not found:
        raise InputError("no paper is installed. Install this package with `pip install .`.")
    return found


def _load(point: EntryPoint) -> Paper:
    try:
        paper = point.load()
    except Exception as error:  # another package's code may raise anything
        raise InputError(
            f"the paper at {point.value} cannot be loaded ({error!r}). Mend it or uninstall it."
        ) from error
    if not isinstance(paper, Paper) or not re.fullmatch(r"[a-z][a-z0-9_]*", paper.name):
        raise InputError(f"{point.value} is not a Paper with a lower-case name. Make it one.")
    return paper


@cache
def catalogue() -> dict[str, Entry]:
    """The headline claims first, the controls last."""
    entries = [paper.worded(entry) for paper in papers().values() for entry in paper.entries]
    entries.sort(key=lambda entry: (not entry.headline, entry.probe))
    found: dict[str, Entry] = {}
    for entry in entries:
        if found.setdefault(entry.id, entry) is not entry:
            raise InputError(f"two installed papers have a claim {entry.id!r}. Rename one.")
    return found


def find(name: str) -> Entry:
    if name not in catalogue():
        close = get_close_matches(name, catalogue(), n=1, cutoff=0.5)
        remedy = f"Did you mean {close[0]!r}?" if close else "See `replication list`."
        raise InputError(f"no claim {name!r}. {remedy}")
    return catalogue()[name]
