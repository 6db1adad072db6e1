"""Compare languages inside multilingual encoders such as mBERT, and check papers' claims on them.

Start from `Lines`: sentences with one target word marked, which `mine` samples from a corpus. An
`Encoder` turns them into either of two things:

- Word vectors. `grid` makes a representational dissimilarity matrix (RDM) of them for each language
  and encoder, and measures how far those agree. `compare_rdms` correlates any two.
- Persistence diagrams of the attention graphs. `told_apart` (ABX accuracy) and `separation` test
  whether they differ between languages, or between any other groups of lines.

A statistic comes as an `Effect`, an estimate with its 95% interval, and `table` puts several in a
DataFrame. `plot` draws them. `load_run` opens a stored run, and needs no model.

Each name is imported when it is first used, so importing the package does not load torch.

Examples:
    >>> import replication as rp
    >>> rp.load_run("open").grid.delta
    Δ = .22 [.20, .24]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from replication.corpus.lines import Lines
    from replication.corpus.mining import mine
    from replication.encoders.encoder import Encoder
    from replication.encoders.vectors import Vectors
    from replication.errors import InputError, ReplicationError, UnavailableError
    from replication.rsa.compare import compare_rdms
    from replication.rsa.grid import grid
    from replication.stats.effect import Effect, table
    from replication.stats.groups import separation, told_apart
    from replication.suite.stored_run import load_run

# Raise it with any change to a report's wording or checks: an audit holds a report of its own
# version to every word.
__version__ = "0.4.0"

__all__ = [
    "Effect",
    "Encoder",
    "InputError",
    "Lines",
    "ReplicationError",
    "UnavailableError",
    "Vectors",
    "compare_rdms",
    "grid",
    "load_run",
    "mine",
    "separation",
    "table",
    "told_apart",
]

_MODULES = {
    "Effect": "stats.effect",
    "Encoder": "encoders.encoder",
    "InputError": "errors",
    "Lines": "corpus.lines",
    "ReplicationError": "errors",
    "UnavailableError": "errors",
    "Vectors": "encoders.vectors",
    "compare_rdms": "rsa.compare",
    "grid": "rsa.grid",
    "load_run": "suite.stored_run",
    "mine": "corpus.mining",
    "separation": "stats.groups",
    "table": "stats.effect",
    "told_apart": "stats.groups",
}


def __getattr__(name: str) -> Any:
    if name in ("authoring", "errors", "plot", "topology"):
        return import_module(f"{__name__}.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
