"""Every output that is made from `report.json`: HTML, Markdown, JUnit, LaTeX and the terminal's.

`tables` and `figures` decide what is shown, so that all of them give the same numbers. Each of
the other modules lays that out in one format.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Template


def template(name: str, **options: Any) -> "Template":
    """A file of templates/. The `options` say how Jinja escapes values and marks its own tags."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # `replication list` needs none

    return Environment(
        loader=PackageLoader(__name__),
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    ).get_template(name)
