"""Every public name is in the reference, with each of its parameters and an example."""

import inspect
import re
from pkgutil import resolve_name

import pytest

from replication._storage import PACKAGE

PAGE = (PACKAGE.parent / "docs" / "reference.rst").read_text("utf-8")
LISTED = re.findall(r"auto\w+:: ([\w.]+)(\(\))?\n(?: +:members: (.*))?", PAGE)
MEMBERS = [f"{name}.{x}" for name, _, members in LISTED for x in members.split(", ") if x]
# Constants and type aliases have no docstring. That of `control` explains them.
WITH_CONTROL = {"ABSENT", "THERE", "WEAKER", "Reading", "Readings"}
PYTEST_HOOKS = "pytest_addoption", "pytest_configure"


@pytest.mark.parametrize("module", ["", ".authoring", ".plot", ".topology"])
def test_every_public_name_is_listed(module):
    public = {f"replication{module}.{x}" for x in resolve_name(f"replication{module}").__all__}
    unlisted = public - {name for name, _, _ in LISTED}
    assert {name.rpartition(".")[2] for name in unlisted} <= WITH_CONTROL


def undocumented(name):
    own = resolve_name(name)
    if not (text := own.__doc__):
        return ["a docstring"]
    called = inspect.isroutine(own) and not inspect.isdatadescriptor(own) and callable(own)
    built = inspect.isclass(own) and (name, "") in [x[:2] for x in LISTED]
    if name.endswith(PYTEST_HOOKS) or not (called or built) or name.endswith("Error"):
        return []
    # `Paper` says once what the `run`, `case` and `report` of its methods are.
    given = {"self"} | ({"run", "case", "report"} if ".Paper." in name else set())
    parameters = inspect.signature(own).parameters.keys() - given
    return [x for x in parameters if not re.search(rf"(?m)^ *\**(\w+, )*{x}(, \w+)*:", text)]


@pytest.mark.parametrize("name", [name for name, _, _ in LISTED] + MEMBERS)
def test_it_says_what_it_does_and_gives_each_parameter(name):
    assert undocumented(name) == []


def test_every_function_and_class_has_an_example():
    names = [name for name, _, _ in LISTED if not name.endswith(PYTEST_HOOKS)]
    assert [name for name in names if ">>> " not in (resolve_name(name).__doc__ or "")] == []
