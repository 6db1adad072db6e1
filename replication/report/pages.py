"""Fills the files of templates/: `report.html` here, and Markdown and LaTeX for their modules."""

from base64 import b64encode
from collections.abc import Callable

from replication._terminal import plain
from replication.report import CAPTIONS, figures, tables
from replication.report.glossary import Glossary
from replication.report.plots import Panel
from replication.suite import wording
from replication.suite.schema import Report


def render(
    name: str, escape: Callable[[str], str] | None, report: Report | None = None, **values: object
) -> str:
    """Each value is escaped, by `escape` or else for HTML, unless the template marks it `safe`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined, filters  # slow to import

    def escaped(value: object) -> object:
        if escape is None or hasattr(value, "__html__"):
            return value
        return filters.do_mark_safe(escape(value if isinstance(value, str) else str(value)))

    environment = Environment(
        loader=PackageLoader("replication.report"),
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        autoescape=True,
        finalize=escaped if escape else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    glossary = report and Glossary({study: paper.terms for study, paper in report.papers.items()})
    common = {"tables": tables, "wording": wording, "captions": CAPTIONS, "figures": None}
    return environment.get_template(name).render(common | values, report=report, glossary=glossary)


def page(report: Report, pictures: bool = True) -> str:
    """`report.html`, which needs no network or JavaScript. Without `pictures`, only its text."""
    drawn, picture = figures.of_papers(report), _picture if pictures else lambda _: ""
    text = render("page.html", None, report, figures=figures, drawn=drawn, picture=picture)
    return "\n".join(map(plain, text.split("\n")))


def _picture(panel: Panel) -> str:
    from replication.report import canvas  # matplotlib is slow to import

    return b64encode(canvas.svg(panel).encode()).decode()
