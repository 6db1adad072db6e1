"""Sphinx's settings for `make docs`: the manual, and a reference made from the docstrings."""

from replication import __version__

project, release = "replication", __version__
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*", "claims/README.md"]
include_patterns += ["examples/*/README.md", "fixtures/*/report.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True
