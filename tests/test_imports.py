"""No module imports itself through others, not even for types or inside a function."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from replication._storage import CLAIMS, PACKAGE


def bundled_sources():
    """Each module's text. A package keeps its `.__init__`, which relative imports need."""
    paths = {path for top in (PACKAGE, CLAIMS) for path in top.rglob("*.py")}
    return {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }


def imported_by(module, source, modules):
    """`from a import b` imports the module a.b if there is one, and else a."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            inner = (f"{base}.{alias.name}" for alias in node.names)
            yield from (name if name in modules else base for name in inner)


def circle(sources):
    """The modules of one circle, each of which imports the next; or none."""
    modules = {name.removesuffix(".__init__"): name for name in sources}
    graph = {
        module: sorted(modules.keys() & imported_by(name, sources[name], modules))
        for module, name in sorted(modules.items())
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_there_is_no_import_circle():
    sources = bundled_sources()
    assert {"replication.suite.paper", "replication.claims.geometry.test_claims"} <= set(sources)
    sources["replication.__init__"] = ""  # its table of public names loads each on first use
    assert not (found := circle(sources)), " imports ".join(found)


@pytest.mark.parametrize(
    "closing",
    [
        "import top.a",
        "from top import a",
        "from .a import name",
        "if TYPE_CHECKING:\n    from top.a import Name",
        "def late():\n    from top.a import name",
    ],
)
def test_a_circle_is_found_however_it_is_closed(closing):
    sources = {"top.a": "from top.inner import name", "top.inner.__init__": "from .. import b"}
    assert not circle(sources | {"top.b": "import os"})
    assert set(circle(sources | {"top.b": closing})) == {"top.a", "top.inner", "top.b"}
