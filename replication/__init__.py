"""Word vectors and attention topology from multilingual encoders, and papers' claims as tests.

The names below are the Python interface. Each is imported when first used, so that importing the
package costs nothing and `load_run` works without torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from replication.errors import InputError, ReplicationError, UnavailableError
    from replication.interface.encoder import Encoder
    from replication.interface.grids import grid
    from replication.interface.lines import Lines
    from replication.interface.mining import mine
    from replication.interface.statistics import compare_rdms, separation, told_apart
    from replication.interface.vectors import Vectors
    from replication.stats.effect import Effect
    from replication.suite.stored_run import load_run

# Raise it with any change to a report's wording or checks: an audit holds a report of its own
# version to every word.
__version__ = "0.3.0"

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
    "Encoder": "interface.encoder",
    "InputError": "errors",
    "Lines": "interface.lines",
    "ReplicationError": "errors",
    "UnavailableError": "errors",
    "Vectors": "interface.vectors",
    "compare_rdms": "interface.statistics",
    "grid": "interface.grids",
    "load_run": "suite.stored_run",
    "mine": "interface.mining",
    "separation": "interface.statistics",
    "told_apart": "interface.statistics",
}


def __getattr__(name: str) -> Any:
    if name in ("authoring", "errors", "plot", "topology"):
        return import_module(f"{__name__}.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
