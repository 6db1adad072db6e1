"""`replication list` and `replication explain`."""

from replication._terminal import show_rows, stdout
from replication.report.glossary import Glossary
from replication.suite.paper import catalogue, find, papers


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
    """By its id, or by the end of it that the terminal's table shows."""
    ids = [each for each in catalogue() if each.partition(".")[2] == name]
    entry = find(ids[0] if len(ids) == 1 else name)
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
    glossary = Glossary({entry.study: papers()[entry.study].terms})
    if terms := glossary.used_in(text, entry.study):
        show_rows(stdout(), ("Term", "Meaning"), [(term.name, term.meaning) for term in terms])
