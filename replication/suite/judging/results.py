"""From the claims' findings to the report, and from the report to an exit status."""

import shlex
import tomllib
from collections import Counter
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from replication import __version__
from replication.corpus.sources import Corpus
from replication.corpus.words import language_name
from replication.suite.evidence import Evidence, Provenance
from replication.suite.judging.cards import card_table, filled, limits
from replication.suite.judging.case import Case
from replication.suite.judging.departures import (
    changed_models,
    departures,
    has_the_papers_text,
    is_model_written,
)
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, catalogue, papers
from replication.suite.profiles import folder_places
from replication.suite.schema import (
    Answer,
    Card,
    Credit,
    PaperNote,
    Report,
    Rerun,
    Result,
    Row,
    SharedCells,
)
from replication.suite.settings import CORPUS_KEYS, Study
from replication.suite.wording import NONE, counted

REPEAT = "repeat"  # the folder, in a run's, of its profile and word lists
UNPUBLISHED = "none for this set-up"
_ANSWERS: dict[str | None, Answer] = {"PASS": "YES", "FAIL": "NO", "INCONCLUSIVE": "UNCLEAR"}


def report_of(
    findings: Mapping[str, Finding], cases: Mapping[str, Case[Any]], evidence: Evidence, seal: str
) -> Report:
    entries = [findings[name].entry for name in catalogue() if name in findings]
    judged = {name: case for name, case in cases.items() if any(x.study == name for x in entries)}
    departed = {
        name: departures(papers()[name], case, evidence.provenance)
        for name, case in judged.items()
        if any(entry.study == name and entry.reads_text for entry in entries)
    }
    results = {x.id: _result(findings[x.id], cases[x.study], evidence, departed) for x in entries}
    for entry in entries:
        if entry.headline and (result := results[entry.id]).parts:
            values = findings[entry.id].values
            card = {"table": card_table(entry, result, values)}
            shows = {"shows": limits(entry, result, results.values(), values)}
            results[entry.id] = result.model_copy(update=card | shows)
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
    finding: Finding, case: Case[Any], evidence: Evidence, departed: Mapping[str, list[str]]
) -> Result:
    entry, provenance, values = finding.entry, evidence.provenance, finding.values
    answers, reason = _ANSWERS if entry.probe else {}, finding.reason
    values["parts"] = finding.parts or None
    if finding.verdict == "INCONCLUSIVE" and entry.reads_text and not entry.probe:
        values["scarcest"] = _scarcest(entry, case, provenance) or None
        reason = f"{reason} {values['scarcest'] or ''}".strip()
    shared = {name: filled(text, values) for name, text in entry.shared.items()}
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
        reason=reason,
        model_written=entry.reads_text and is_model_written(case.settings),
        published=entry.published if finding.comparable or entry.probe else UNPUBLISHED,
        ours=finding.ours or filled(entry.summary, values) or filled("$parts", values) or NONE,
        recomputed=filled(entry.recomputed, values),
        shared=SharedCells(**shared) if shared and all(shared.values()) else None,
        size=_size(finding),
        follows=entry.follows,
        rows=finding.rows or _own_row(finding),
        caveat_codes=[code for code, _ in finding.caveats],
        bears_on=entry.bears_on,
        figures=entry.figures,
        caveats=[sentence for _, sentence in finding.caveats],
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


def _scarcest(entry: Entry, case: Case[Any], provenance: Provenance) -> str:
    """What holds an inconclusive claim back, and what would give it more lines."""
    read = [x for x in provenance.corpora if x.study == entry.study]
    counts = papers()[entry.study].sample_sizes(case, entry.needs) or {
        word: count
        for each in read
        if each.language in case.settings.languages
        for word, count in each.lines.items()
    }
    if not counts:
        return ""
    word, setting = min(counts, key=counts.__getitem__), entry.size_setting
    if counts[word] >= (asked := case.all_settings[setting]):
        return f"Each word has {asked:,} lines, and the setting {setting} gives it more."
    return (
        f"The scarcest word, {word}, has only {counts[word]:,} of the {asked:,} lines that "
        f"{setting} asks for, so it needs more text."
    )


def _size(finding: Finding) -> str:
    """How ours compares with the paper's: by the rule's parts, or else by what is beside them."""
    own = [finding.parts, finding.effects] if finding.compared is None else [finding.compared]
    sizes = next(filter(None, (Counter(x.size for x in each if x.size) for each in own)), None)
    if sizes and len(sizes) > 1:
        return "our measures: " + ", ".join(f"{count} {size}" for size, count in sizes.items())
    return f"ours is {next(iter(sizes))}" if sizes else ""


def _own_row(finding: Finding) -> list[Row]:
    """A control with a rule of its own stands in its paper's table too, on its own scale."""
    entry, answer = finding.entry, _ANSWERS.get(finding.verdict)
    if not (entry.probe and answer):
        return []
    label, part = entry.rows.get("", entry.statement), finding.parts[0]
    measure = part.name[:1].upper() + part.name[1:]
    return [Row(label=label, value=part.key, there=answer, measure=measure)]


def _note(case: Case[Any], evidence: Evidence, entries: list[Entry]) -> PaperNote:
    paper, provenance = papers()[case.paper], evidence.provenance
    read = {each.language for each in provenance.corpora if each.study == paper.name}
    corpora = {key: getattr(case.settings, key) for key in CORPUS_KEYS}
    used = {x.title: x for own in corpora.values() for x in Corpus(own or "").sources}.values()
    texts = {key: Corpus(x).described(case.profile.descriptions) for key, x in corpora.items() if x}
    theirs = Corpus(paper.settings().corpus)
    same = has_the_papers_text(provenance, paper.name, case.settings, paper.settings())
    if theirs.sources and theirs.name != corpora["corpus"] and not same:
        texts["corpus"] += f" in place of {theirs.title}"
    return PaperNote(
        title=paper.title,
        authors=paper.authors,
        url=paper.url,
        summary=paper.worded(paper.summary, case.settings),
        credits=[
            Credit(name=x.title, makers=x.makers, licence=x.licence, url=x.link) for x in used
        ],
        scope=_scope(case.settings, paper.settings(), provenance, read),
        languages=[language_name(x) for x in case.settings.languages if x in read],
        encoders=[paper.called(x) for x in case.settings.encoder_names if x in provenance.models],
        tables=paper.tables(case),
        measure=paper.measure,
        terms=paper.worded(dict(paper.terms), case.settings),
        cards={x.id: Card(**x.card) for x in entries if x.card and x.study == paper.name},
        version=paper.version,
        texts=texts,
    )


def _scope(ours: Study, theirs: Study, provenance: Provenance, read: set[str]) -> str:
    """Such as "5 of the paper's 6 languages, and 14 more; 2 of the paper's 5 encoders"."""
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
    settings = evidence.provenance.settings
    own = [x for x in catalogue().values() if x.study in evidence.papers]
    own = [x for x in own if x.domain in ("", settings[x.study]["domain"])]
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
