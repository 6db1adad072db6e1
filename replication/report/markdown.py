"""`report.md`, which is the page without its figures, and other tables as Markdown."""

import re
from collections.abc import Mapping

from replication._terminal import plain
from replication.report import tables
from replication.report.pages import render
from replication.report.tables import Link, Table
from replication.suite.schema import Report


def escape(text: str) -> str:
    """Users' names stay text: no markup, no HTML, no maths, no broken table."""
    text = " ".join(plain(text).split()).replace("&", "&amp;").replace("<", "&lt;")
    # A bracket is harmless unless a link's target follows it.
    return re.sub(r"[\\`*_|$~]|\](?=[(\[:])|^[#>+=-]", r"\\\g<0>", text)


def table(content: Table) -> str:
    """Its cells are not padded, since one long cell would widen every row."""
    header, *rows = (f"| {' | '.join(map(_cell, x))} |" for x in (content.headers, *content.rows))
    lines = [header, "|---" * len(content.headers) + "|", *rows]
    return "\n".join(lines + ["", escape(content.note)] * bool(content.note))


def summary(runs: Mapping[str, Report]) -> str:
    """The README's table: the headline claims, the paper's values, and a column for each run."""
    return table(tables.headlines(runs))


def document(report: Report) -> str:
    text = render("report.md", _cell, report, drawn={}, laid_out=table, plain=plain)
    return re.sub(r" *\n{3,}", "\n\n", text).strip() + "\n"


def _cell(text: str) -> str:
    """A link leads to the anchor that GitHub gives its result's heading."""
    if not isinstance(text, Link):
        return escape(text)
    anchor = re.sub(r"[^\w-]", "", text.target.lower())
    words = re.sub(r"\\.|([\[\]])", lambda x: "\\" * bool(x[1]) + x[0], escape(text))
    return f"[{words}](#{anchor})"
