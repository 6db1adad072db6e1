"""`report.html`: one page that needs no network and no JavaScript."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from replication.report.figures import curves, forest
from replication.report.figures.plate import Plate
from replication.suite import wording
from replication.suite.registry import papers
from replication.suite.schema import Report


def page(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("replication.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(wording=wording, curves=curves)
    return templates.get_template("page.html").render(
        report=report,
        plates=plates(report),
        terms={k: v for x in report.papers if x in papers() for k, v in papers()[x].terms.items()},
        varied=[(claim, curves.panels(claim)) for claim in report.claims if claim.robustness],
    )


def plates(report: Report) -> list[Plate]:
    """A figure with no evidence is left out."""
    ours = Plate(
        "forest",
        "Effects against their published values",
        "● is ours, with its 95% interval. ◇ is the published value, or the ends of the "
        "published range. The upright line is 0, and each panel has its own scale.",
        forest.panels(report.claims),
    )
    theirs = [papers()[name].figures(report) for name in report.papers if name in papers()]
    return [ours] * bool(ours.panels) + [plate for each in theirs for plate in each]
