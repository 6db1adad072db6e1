"""`report.html`: one page that needs no network and no JavaScript."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from replication import published
from replication.report import wording
from replication.report.figures import (
    barcode,
    correlations,
    curves,
    forest,
    heads,
    language,
    nulls,
    rdms,
    table1,
)
from replication.report.figures.canvas import Panel
from replication.report.schema import Report
from replication.stats.effect import ALPHA


def page(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("replication.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(wording=wording, curves=curves, cells=published.CELLS, alpha=ALPHA)
    return templates.get_template("page.html").render(
        report=report,
        figures=_figures(report),
        table1=report.exhibits.table1 and table1.rows(report.exhibits.table1),
        varied=[(claim, curves.panels(claim)) for claim in report.claims if claim.robustness],
    )


def _figures(report: Report) -> dict[str, list[Panel]]:
    """A figure with no evidence has no panels."""
    shown = report.exhibits
    return {
        "forest": forest.panels(report.claims),
        "rdms": rdms.panels(shown.rdms) if shown.rdms else [],
        "correlations": correlations.panels(shown.rdms) if shown.rdms else [],
        "barcode": barcode.panels(shown.barcode) if shown.barcode else [],
        "language": language.panels(shown.language_effects) if shown.language_effects else [],
        "heads": heads.panels(shown.head_map) if shown.head_map else [],
        "nulls": nulls.panels(shown.nulls or []),
    }
