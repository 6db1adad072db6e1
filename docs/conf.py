"""Sphinx's settings for `make docs`: the manual, and a reference made from the docstrings."""

from pathlib import Path

from docutils import nodes

from replication import __version__

project, release = "replication", __version__
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*", "claims/README.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True


def _folder_as_text(app, _env, node, content):
    """The manual links to some of the repository's folders, which have no page. Each must exist."""
    page = Path(app.srcdir, node["refdoc"])
    if node["reftype"] == "myst" and (page.parent / node["reftarget"]).is_dir():
        return nodes.inline("", "", content)
    return None


def setup(app):
    app.connect("missing-reference", _folder_as_text)
