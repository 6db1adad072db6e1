"""What the package promises about itself."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import replication
from replication._storage import PACKAGE

TOP = PACKAGE.parent
SOURCES = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".html")]


def test_the_engine_and_the_core_name_no_paper():
    """Drawing has colours, examples name encoders, and migrations must know the old names."""
    core = [x for x in SOURCES if "claims" not in x.relative_to(PACKAGE).parts]
    assert len(core) > 80
    for path in core:
        draws = {"report", "plot.py"} & {*path.relative_to(PACKAGE).parts}
        colour = r"colou?r (word|term)" if draws else "colou?r"
        code = re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8"))
        found = re.findall(rf"{colour}|mbert|brežģis|attention.loops", code, re.I)
        assert not found or path.name == "migrations.py", path


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((TOP / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
    imported = set()
    for path in (each for each in SOURCES if each.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module]
                    if isinstance(node, ast.ImportFrom)
                    else [x.name for x in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
    libraries, providers = (
        imported - sys.stdlib_module_names - {"replication"},
        packages_distributions(),
    )
    assert {providers[name][0].lower().replace("_", "-") for name in libraries} <= declared


def test_the_citation_has_this_version():
    assert f"version: {replication.__version__}\n" in (TOP / "CITATION.cff").read_text("utf-8")
