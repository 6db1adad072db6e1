"""How a run was made, and how to make it again."""

from replication.suite.evidence import Provenance
from replication.suite.schema import Report
from replication.suite.wording import listed


def ways_to_rerun(report: Report) -> list[tuple[str, str]]:
    """Each is a sentence and its command."""
    audit = "To check the verdicts with no text and no encoder, install the replication package"
    found = [(f"{audit}, and type this in the folder of this report:", "replication audit .")]
    if report.rerun:
        told = "To repeat this run, type this there. It fetches encoders and public corpora."
        if needs := listed(report.rerun.needs):
            told += (
                f" It also needs {needs} beside this report. They are not stored with the run and "
                "cannot be fetched, so only someone who has them can repeat it."
            )
        found.append((told, report.rerun.command))
    return [
        *found,
        ("To run on open text, in the package's checkout:", "make replicate PROFILE=open"),
        ("To run on your own text, a file for each language:", "replication run --corpus DIR"),
    ]


def rows(provenance: Provenance, seal: str) -> list[tuple[str, str]]:
    commit = f", commit {provenance.commit}" if provenance.commit else ""
    found = [
        ("Made", provenance.created),
        ("Command", " ".join(provenance.command)),
        ("Code", f"{provenance.version}, source hash {provenance.code[:12]}{commit}"),
        ("Evidence", f"manifest SHA-256 {seal}"),
        ("Profile", f"{provenance.settings.get('name')}, seed {provenance.seed}"),
        ("Device", provenance.device_name or f"{provenance.device}, {provenance.threads} threads"),
        ("Packages", ", ".join(f"{name} {v}" for name, v in provenance.packages.items())),
        ("Cross-check", _crosscheck(provenance)),
        ("Seconds", ", ".join(f"{stage} {s:g}" for stage, s in provenance.seconds.items())),
    ]
    for name, model in provenance.models.items():
        found.append((name, f"{model.source} at {model.revision}, layer {model.layer}"))
    for corpus in provenance.corpora:
        files = "; ".join(
            f"{file.name}, {file.bytes:,} bytes (stopped: {file.stopped}), SHA-256 {file.sha256}"
            for file in corpus.files
        )
        lines = ", ".join(f"{word} {count}" for word, count in corpus.lines.items())
        found.append((f"{corpus.study}, {corpus.language}", f"{files}. Lines: {lines}"))
    for corpus_name, reasons in provenance.passed_over.items():
        unread = "; ".join(f"{name} ({reason})" for name, reason in reasons.items())
        found += [(f"Not read in {corpus_name}", unread)] * bool(reasons)
    return found


def _crosscheck(provenance: Provenance) -> str:
    check = provenance.crosscheck
    if not check.diagrams:
        return "none: this run computed no distances between diagrams"
    return (
        f"{check.diagrams} diagrams differ from ripser's by at most {check.diagram_error:.1e}; "
        f"{check.distances} distances from persim's and scipy's by at most "
        f"{check.distance_error:.1e}"
    )
