"""`report.html`: one page that needs no network and no JavaScript."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from replication._terminal import plain
from replication.report import controls, figures, provenance, tables, variants
from replication.report.glossary import Glossary
from replication.report.plots import Panel
from replication.suite import wording
from replication.suite.schema import Report


def page(report: Report, pictures: bool = True) -> str:
    """Without `pictures` it has the same text, and nothing is drawn."""
    text = _template().render(
        report=report,
        drawn=figures.of_papers(report),
        glossary=Glossary({study: paper.terms for study, paper in report.papers.items()}),
        picture=_picture if pictures else lambda _: "",
    )
    return "\n".join(map(plain, text.split("\n")))


def _picture(panel: Panel) -> str:
    from replication.report import canvas

    return canvas.encoded(panel)


@cache
def _template() -> Template:
    templates = Environment(
        loader=PackageLoader("replication.report"),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for module in (controls, figures, provenance, tables, variants, wording):
        templates.globals[module.__name__.rpartition(".")[2]] = module
    return templates.get_template("page.html")
