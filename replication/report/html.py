"""`report.html`: one page that needs no network and no JavaScript."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from replication.report import provenance, tables
from replication.report.figures import forest
from replication.report.glossary import Glossary
from replication.report.links import Links
from replication.report.plates import Plates
from replication.suite import wording
from replication.suite.schema import Report


def page(report: Report, pictures: bool = True) -> str:
    plates = Plates(report, pictures)
    glossary = Glossary(dict.fromkeys([*report.papers, *(x.study for x in report.results)]))
    return _template().render(
        report=report,
        plates=plates,
        links=Links(report, plates),
        glossary=glossary,
    )


@cache
def _template() -> Template:
    templates = Environment(
        loader=PackageLoader("replication.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(
        wording=wording, tables=tables, provenance=provenance, picture=forest.card
    )
    return templates.get_template("page.html")
