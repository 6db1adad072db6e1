"""`replication list` and `replication explain`: the claims in words, with no run needed."""

from replication._terminal import show_rows, stdout
from replication.report.glossary import Glossary
from replication.suite.paper import Entry, catalogue, find, papers


def list_claims() -> None:
    entries, console = catalogue().values(), stdout()
    claims = [
        (entry.id + " ★" * entry.headline, entry.statement, entry.published)
        for entry in entries
        if not entry.probe
    ]
    show_rows(console, ("Claim (★ headline)", "Statement", "Published"), claims)
    controls = [(entry.id, entry.plain or entry.statement) for entry in entries if entry.probe]
    show_rows(console, ("Our control (with --robustness)", "Question"), controls)


def explain(name: str) -> None:
    """The claim of that id or short name, or else, as with `-k`, each one whose id holds it."""
    whole = [each for each in catalogue() if name in (each, each.partition(".")[2])]
    for each in whole or [each for each in catalogue() if name.lower() in each.lower()] or [name]:
        _explain(find(each))


def _explain(entry: Entry) -> None:
    rows = {
        "In short": entry.statement if entry.plain else "",
        "Published": entry.published,
        "Source": entry.source,
        "Rule": entry.rule,
        "Our choices": entry.ours,
        "Method": entry.method,
        "Assumptions": entry.assumptions,
        "Bears on": ", ".join(entry.bears_on),
        "Controls": ", ".join(x.id for x in catalogue().values() if entry.id in x.bears_on),
        "Run it": f"replication run -k {entry.id}",
    }
    headers = entry.id, entry.plain or entry.statement
    show_rows(stdout(), headers, [row for row in rows.items() if row[1]])
    text = " ".join([headers[1], *rows.values()])
    paper = papers()[entry.study]
    glossary = Glossary({entry.study: paper.worded(dict(paper.terms))})
    if terms := glossary.used_in(text, entry.study):
        show_rows(stdout(), ("Term", "Meaning"), terms.items())
