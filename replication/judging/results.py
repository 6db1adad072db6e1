"""From findings to the report, and from the report to an exit status."""

import shlex
from collections.abc import Mapping

from replication.catalogue import Entry, catalogue
from replication.evidence.parts import Evidence
from replication.judging.case import Case
from replication.judging.departures import changed_models, departures, is_model_written
from replication.judging.exhibits import exhibits
from replication.judging.finding import Finding
from replication.report.schema import Answer, Report, Result
from replication.report.wording import NONE, span

_ANSWERS: dict[str | None, Answer] = {"PASS": "YES", "FAIL": "NO", "INCONCLUSIVE": "UNCLEAR"}


def report_of(findings: Mapping[str, Finding], case: Case, seal: str) -> Report:
    evidence = case.evidence
    entries = [entry for entry in catalogue().values() if entry.id in findings]
    judged = [(entry, _result(entry, findings[entry.id], evidence)) for entry in entries]
    studies = sorted({entry.study for entry in entries if entry.reads_text})
    return Report(
        claims=[result for entry, result in judged if not entry.probe],
        probes=[result for entry, result in judged if entry.probe],
        departures={study: departures(evidence, study) for study in studies},
        evidence=seal,
        provenance=evidence.provenance,
        exhibits=exhibits(case),
    )


def _result(entry: Entry, finding: Finding, evidence: Evidence) -> Result:
    provenance, answers = evidence.provenance, _ANSWERS if entry.probe else {}
    same_cells = f" (same cells: {finding.same_cells})" if finding.same_cells else ""
    return Result(
        id=entry.id,
        study=entry.study,
        headline=entry.headline,
        statement=entry.statement,
        source=entry.source,
        rule=entry.rule,
        method=f"{entry.method} {entry.assumptions}",
        command=shlex.join([*provenance.command, "-k", entry.id]),
        verdict=answers.get(finding.verdict, finding.verdict),
        reason=finding.reason,
        model_written=entry.reads_text
        and is_model_written(getattr(provenance.settings, entry.study)),
        published=entry.published + same_cells,
        ours=finding.ours or (span(finding.parts) if finding.parts else NONE),
        caveats=finding.caveats,
        notes=finding.notes,
        departures=departures(evidence, entry.study)
        if entry.reads_text
        else changed_models(provenance, ["mbert"]),
        effects=[
            each.model_copy(update={"verdict": answers.get(each.verdict, each.verdict)})
            for each in finding.effects
        ],
        robustness=finding.robustness,
    )


def exit_status(report: Report, strict: bool = False) -> int:
    """Probes have no say."""
    verdicts = {claim.verdict for claim in report.claims}
    if "ERROR" in verdicts or verdicts == {"NOT RUN"}:
        return 3
    if strict:
        return int(bool(verdicts - {"PASS"}))
    return int(any(each.verdict == "FAIL" and not each.model_written for each in report.claims))
