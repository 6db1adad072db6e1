"""`report.html`: one page that needs no network and no JavaScript. Its layout is in templates/."""

from base64 import b64encode

from replication._terminal import plain
from replication.report import figures, tables, template
from replication.report.glossary import Glossary
from replication.report.plots import Panel
from replication.suite import wording
from replication.suite.schema import Report


def page(report: Report, pictures: bool = True) -> str:
    """Without `pictures` it has the same text, and nothing is drawn."""
    text = template("page.html", autoescape=True).render(
        {"report": report, "figures": figures, "tables": tables, "wording": wording},
        drawn=figures.of_papers(report),
        glossary=Glossary({study: paper.terms for study, paper in report.papers.items()}),
        picture=_picture if pictures else lambda _: "",
    )
    return "\n".join(map(plain, text.split("\n")))


def _picture(panel: Panel) -> str:
    from replication.report import canvas  # matplotlib is slow to import

    return b64encode(canvas.svg(panel).encode()).decode()
