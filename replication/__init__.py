"""Word vectors and attention topology from multilingual encoders, and papers' claims as tests.

The names below are the Python interface. Each is imported when first used, so that importing the
package costs nothing and `load_run` works without torch.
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
    from replication.stats.effect import Effect
    from replication.stats.groups import separation, told_apart
    from replication.suite.stored_run import load_run

# Raise it with any change to a report's wording or checks: an audit holds a report of its own
# version to every word.
__version__ = "0.4.0.dev0"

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
