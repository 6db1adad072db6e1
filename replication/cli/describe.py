"""`replication list` and `replication explain`."""

from replication._terminal.console import show_rows, stdout
from replication.suite.registry import catalogue, find

_KINDS = (
    "A part is present when its test is significant in the published direction or, with no test "
    "named, its 95% interval lies above 0; it fails when that is not so and the interval lies "
    "below its floor, by default half the published effect. A part is within a range when its "
    "whole interval is, and fails when none of it is. Anything else is inconclusive."
)


def list_claims() -> None:
    entries, console = catalogue().values(), stdout()
    claims = [(x.id + " ★" * x.headline, x.statement, x.published) for x in entries if not x.probe]
    show_rows(console, ("Claim (★ headline)", "Statement", "Published"), claims)
    probes = [(entry.id, entry.statement) for entry in entries if entry.probe]
    show_rows(console, ("Probe (with --robustness)", "Question"), probes)


def explain(name: str) -> None:
    entry = find(name)
    rows = {
        "Published": entry.published,
        "Source": entry.source,
        "Rule": entry.rule,
        "Method": entry.method,
        "Assumptions": entry.assumptions,
        "Terms": _KINDS,
        "Run it": f"replication run -k {entry.id}",
    }
    show_rows(stdout(), (entry.id, entry.statement), [row for row in rows.items() if row[1]])
