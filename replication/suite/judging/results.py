"""From findings to the report, and from the report to an exit status."""

import shlex
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from replication import __version__
from replication.corpus.sources import sources_of
from replication.suite.evidence import Evidence, Provenance
from replication.suite.judging.case import Case
from replication.suite.judging.departures import (
    changed_models,
    departures,
    described,
    is_model_written,
)
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, catalogue, papers
from replication.suite.profiles import folder_places
from replication.suite.schema import Answer, Card, Credit, PaperNote, Report, Rerun, Result
from replication.suite.settings import CORPUS_KEYS, Study
from replication.suite.wording import NONE, counted, listed, span

_MOST_SENTENCES = 2


def conclusion(
    sentences: Iterable[Mapping[str, Any]], claim: Result, others: Iterable[Result]
) -> list[str]:
    """The first sentences whose conditions all hold. `{}` stands for the clauses that do too.

    A condition is a code, or "not" and a code. Commas join several.
    """
    codes = {claim.verdict, *claim.caveat_codes, *_answers(claim)}
    for other in others:
        codes |= {f"{other.id} {code}" for code in (other.verdict, *_answers(other))}

    def hold(conditions: str) -> bool:
        each = filter(None, map(str.strip, conditions.split(",")))
        return all((x.removeprefix("not ") in codes) != x.startswith("not ") for x in each)

    said = []
    for sentence in sentences:
        clauses = [text for when, text in sentence.get("clauses", {}).items() if hold(when)]
        if hold(sentence.get("when", "")) and (clauses or "clauses" not in sentence):
            said.append(sentence["say"].replace("{}", listed(clauses)))
    return said[:_MOST_SENTENCES]


def _answers(result: Result) -> Iterator[str]:
    """Such as "signature there YES"."""
    for row in result.rows:
        yield from (f"{row.value} there {row.there}", f"{row.value} weaker {row.weaker}")


REPEAT = "repeat"  # the folder, in a run's, of its profile and word lists
UNPUBLISHED = "none for this set-up"
_ANSWERS: dict[str | None, Answer] = {"PASS": "YES", "FAIL": "NO", "INCONCLUSIVE": "UNCLEAR"}


def report_of(
    findings: Mapping[str, tuple[Entry, Finding]],
    cases: Mapping[str, Case[Any]],
    evidence: Evidence,
    seal: str,
) -> Report:
    entries = [findings[name][0] for name in catalogue() if name in findings]
    judged = {name: case for name, case in cases.items() if any(x.study == name for x in entries)}
    departed = {
        name: departures(papers()[name], case, evidence.provenance)
        for name, case in judged.items()
        if any(entry.study == name and entry.reads_text for entry in entries)
    }
    results = {
        x.id: _result(x, findings[x.id][1], cases[x.study], evidence, departed) for x in entries
    }
    for entry in entries:
        if entry.headline and results[entry.id].parts:
            shows = conclusion(entry.conclusion, results[entry.id], results.values())
            results[entry.id] = results[entry.id].model_copy(update={"shows": shows})
    exhibits = [papers()[name].exhibits(case) for name, case in judged.items()]
    return Report(
        claims=[results[entry.id] for entry in entries if not entry.probe],
        probes=[results[entry.id] for entry in entries if entry.probe],
        departures=departed,
        evidence=seal,
        provenance=evidence.provenance,
        exhibits=TypeAdapter(Any).dump_python(
            {k: v for each in exhibits for k, v in each.items()}, mode="json"
        ),
        release=__version__,
        drawn_with=version("matplotlib"),
        papers={name: _note(case, evidence, entries) for name, case in judged.items()},
        rerun=_rerun(evidence),
        unjudged=[
            x for own in evidence.papers.values() for x in own.claims if x not in catalogue()
        ],
    )


def _result(
    entry: Entry,
    finding: Finding,
    case: Case[Any],
    evidence: Evidence,
    departed: Mapping[str, list[str]],
) -> Result:
    provenance, answers = evidence.provenance, _ANSWERS if entry.probe else {}
    return Result(
        id=entry.id,
        study=entry.study,
        headline=entry.headline,
        statement=entry.statement,
        plain=entry.plain,
        source=entry.source,
        rule=entry.rule,
        our_choices=entry.ours,
        method=f"{entry.method} {entry.assumptions}".strip(),
        command=shlex.join([*_command(evidence), "-k", entry.id]),
        verdict=answers.get(finding.verdict, finding.verdict),
        reason=finding.reason,
        model_written=entry.reads_text and is_model_written(case.settings),
        published=entry.published if finding.comparable or entry.probe else UNPUBLISHED,
        ours=finding.ours or (span(finding.parts) if finding.parts else NONE),
        recomputed=finding.recomputed * finding.comparable,
        follows=entry.follows,
        rows=finding.rows,
        caveat_codes=finding.caveat_codes,
        bears_on=entry.bears_on,
        figures=entry.figures,
        caveats=finding.caveats,
        notes=finding.notes,
        departures=departed[entry.study]
        if entry.reads_text
        else changed_models(provenance, papers()[entry.study].settings().encoder_names),
        effects=[
            each.model_copy(update={"verdict": answers.get(each.verdict, each.verdict)})
            for each in finding.effects
        ],
        robustness=finding.robustness,
        comparable=finding.comparable,
    )


def _note(case: Case[Any], evidence: Evidence, entries: list[Entry]) -> PaperNote:
    paper = papers()[case.paper]
    corpora = {key: getattr(case.settings, key) for key in CORPUS_KEYS}
    used = {x.title: x for own in corpora.values() for x in sources_of(own or "")}.values()
    return PaperNote(
        title=paper.title,
        authors=paper.authors,
        url=paper.url,
        summary=paper.worded(paper.summary, case.settings),
        credits=[
            Credit(name=x.title, makers=x.makers, licence=x.licence, url=x.link) for x in used
        ],
        scope=_scope(case.settings, paper.settings(), evidence.provenance, paper.name),
        tables=paper.tables(case),
        measure=paper.measure,
        terms=paper.worded(dict(paper.terms), case.settings),
        cards={x.id: Card(**x.card) for x in entries if x.card and x.study == paper.name},
        version=paper.version,
        texts={key: described(corpus, case.profile) for key, corpus in corpora.items() if corpus},
    )


def _scope(ours: Study, theirs: Study, provenance: Provenance, paper: str) -> str:
    read = {each.language for each in provenance.corpora if each.study == paper}
    both = [
        ("language", read & {*ours.languages}, {*theirs.languages}),
        ("encoder", provenance.models.keys() & {*ours.encoder_names}, {*theirs.encoder_names}),
    ]
    return "; ".join(
        f"{len(own & its)} of " * bool(its - own)
        + f"the paper's {counted(len(its), noun).removeprefix('1 ')}"
        + f", and {len(own - its)} more" * bool(own - its)
        for noun, own, its in both
    )


def _command(evidence: Evidence) -> list[str]:
    """Format 1 stored no profile, so its command is the one that was typed."""
    typed = evidence.provenance.command
    if not evidence.repeat:
        return typed
    varied = ["--robustness"] * ("--robustness" in typed)
    return ["replication", "run", "--profile", f"{REPEAT}/profile.toml", *varied]


def _rerun(evidence: Evidence) -> Rerun | None:
    if not evidence.repeat:
        return None
    words, asked = _command(evidence), evidence.asked
    own = [x for x in catalogue().values() if x.study in evidence.papers]
    if asked != {x.id for x in own if "--robustness" in words or not x.probe}:
        words = [*words, "-k", " or ".join(sorted(asked))]
    elif len(evidence.papers) == 1:
        words = [*words, "--study", *evidence.papers]
    table = tomllib.loads(evidence.repeat.get("profile.toml", ""))
    read = {name: table[name] for name in ("sources", *evidence.papers) if name in table}
    folders = [holder[key] for holder, key in folder_places(read)]
    specs = table.get("encoders", {})
    folders += [specs[name]["source"] for name in evidence.provenance.models if name in specs]
    needs = [x.removeprefix("../") for x in dict.fromkeys(folders) if x.startswith("../")]
    return Rerun(command=shlex.join(words), needs=needs)


def exit_status(report: Report, strict: bool = False) -> int:
    """Controls have no say."""
    verdicts = {claim.verdict for claim in report.claims}
    if "ERROR" in verdicts or verdicts == {"NOT RUN"}:
        return 3
    if strict:
        return int(bool(verdicts - {"PASS"} or report.provenance.missing_encoders))
    return int(any(each.verdict == "FAIL" and not each.model_written for each in report.claims))
