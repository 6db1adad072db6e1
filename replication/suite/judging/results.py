"""Assembles the `Report` from the claims' findings, and gives a report's exit status."""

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
from replication.suite import schema
from replication.suite.evidence import Evidence
from replication.suite.judging.cards import card_table, filled, limits
from replication.suite.judging.case import Case
from replication.suite.judging.departures import SetUp, changed_models, is_model_written
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, catalogue
from replication.suite.profiles import folder_places
from replication.suite.schema import ANSWERS, Report, Result
from replication.suite.settings import CORPUS_KEYS
from replication.suite.wording import NONE

REPEAT = "repeat"  # the folder, in a run's, of its profile and word lists
UNPUBLISHED = "none for this set-up"
# The fields that a result takes from its entry as they are.
_IN_WORDS = "id", "study", "headline", "statement", "plain", "source", "rule"
_LINKS = "follows", "bears_on", "figures"


def report_of(
    findings: Mapping[str, Finding], cases: Mapping[str, Case[Any]], evidence: Evidence, seal: str
) -> Report:
    """`findings` are by claim, and `cases` by paper."""
    entries = [findings[name].entry for name in catalogue() if name in findings]
    studies = [name for name in cases if any(entry.study == name for entry in entries)]
    set_ups = {name: SetUp(cases[name], evidence.provenance) for name in studies}
    on_text = {entry.study for entry in entries if entry.reads_text}
    departed = {name: list(set_ups[name].departures()) for name in studies if name in on_text}
    results = {x.id: _result(findings[x.id], set_ups[x.study], evidence, departed) for x in entries}
    for entry in entries:  # a card may quote the controls, so it comes last
        if entry.headline and (result := results[entry.id]).parts:
            values = findings[entry.id].values
            table = card_table(entry, result, values)
            shows = limits(entry, result, results.values(), values)
            results[entry.id] = result.model_copy(update={"table": table, "shows": shows})
    exhibits = {k: v for x in set_ups.values() for k, v in x.paper.exhibits(x.case).items()}
    asked = (name for own in evidence.papers.values() for name in own.claims)
    return Report(
        claims=[results[entry.id] for entry in entries if not entry.probe],
        probes=[results[entry.id] for entry in entries if entry.probe],
        departures=departed,
        evidence=seal,
        provenance=evidence.provenance,
        exhibits=TypeAdapter(Any).dump_python(exhibits, mode="json"),
        release=__version__,
        drawn_with=version("matplotlib"),
        papers={name: _note(set_up, entries) for name, set_up in set_ups.items()},
        rerun=_rerun(evidence) if evidence.repeat else None,
        unjudged=[name for name in asked if name not in catalogue()],
    )


def _result(
    finding: Finding, set_up: SetUp, evidence: Evidence, departed: Mapping[str, list[str]]
) -> Result:
    entry, values, reason = finding.entry, finding.values, finding.reason
    answers = ANSWERS if entry.probe else {}
    values["parts"] = finding.parts or None
    if finding.verdict == "INCONCLUSIVE" and entry.reads_text and not entry.probe:
        values["scarcest"] = _scarcest(entry, set_up)
        reason = f"{reason} {values['scarcest']}".strip()
    shared = {name: filled(text, values) for name, text in entry.shared.items()}
    models = changed_models(evidence.provenance, set_up.theirs.encoder_names)
    return Result(
        **{name: getattr(entry, name) for name in (*_IN_WORDS, *_LINKS)},
        our_choices=entry.ours,
        method=f"{entry.method} {entry.assumptions}".strip(),
        command=shlex.join([*_command(evidence), "-k", entry.id]),
        verdict=answers.get(finding.verdict, finding.verdict),
        reason=reason,
        model_written=entry.reads_text and is_model_written(set_up.ours),
        published=entry.published if finding.comparable or entry.probe else UNPUBLISHED,
        ours=finding.ours or filled(entry.summary, values) or filled("$parts", values) or NONE,
        recomputed=filled(entry.recomputed, values),
        shared=schema.SharedCells(**shared) if shared and all(shared.values()) else None,
        size=_size(finding),
        rows=finding.rows or _own_row(finding),
        caveat_codes=[code for code, _ in finding.caveats],
        caveats=[sentence for _, sentence in finding.caveats],
        notes=finding.notes,
        departures=departed[entry.study] if entry.reads_text else models,
        effects=[
            each.model_copy(update={"verdict": answers.get(each.verdict, each.verdict)})
            for each in finding.effects
        ],
        robustness=finding.robustness,
        comparable=finding.comparable,
    )


def _scarcest(entry: Entry, set_up: SetUp) -> str:
    """What holds an inconclusive claim back, and what would give it more lines."""
    read = {word: count for each in set_up.read for word, count in each.lines.items()}
    if not (counts := set_up.paper.sample_sizes(set_up.case, entry.needs) or read):
        return ""
    word, setting = min(counts, key=counts.__getitem__), entry.size_setting
    if counts[word] >= (asked := set_up.case.all_settings[setting]):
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


def _own_row(finding: Finding) -> list[schema.Row]:
    """A control with a rule of its own stands in its paper's table too, on its own scale."""
    entry, answer = finding.entry, ANSWERS.get(finding.verdict)
    if not (entry.probe and answer):
        return []
    label, part = entry.rows.get("", entry.statement), finding.parts[0]
    measure = part.name[:1].upper() + part.name[1:]
    return [schema.Row(label=label, value=part.key, there=answer, measure=measure)]


def _note(set_up: SetUp, entries: list[Entry]) -> schema.PaperNote:
    """What the report says of a paper, and of the text and encoders that the run gave it."""
    paper, case, ours = set_up.paper, set_up.case, set_up.ours
    corpora = {key: Corpus(own) for key in CORPUS_KEYS if (own := getattr(ours, key))}
    used = {source.title: source for own in corpora.values() for source in own.sources}.values()
    texts = {key: own.described(case.profile.descriptions) for key, own in corpora.items()}
    theirs = Corpus(set_up.theirs.corpus)
    if theirs.sources and theirs.name != ours.corpus and not set_up.has_the_papers_text():
        texts["corpus"] += f" in place of {theirs.title}"
    return schema.PaperNote(
        title=paper.title,
        authors=paper.authors,
        url=paper.url,
        summary=paper.worded(paper.summary, ours),
        credits=[
            schema.Credit(name=x.title, makers=x.makers, licence=x.licence, url=x.link)
            for x in used
        ],
        scope=set_up.scope(),
        languages=list(map(language_name, set_up.languages)),
        encoders=list(map(paper.called, set_up.encoders)),
        tables=paper.tables(case),
        measure=paper.measure,
        terms=paper.worded(dict(paper.terms), ours),
        cards={x.id: schema.Card(**x.card) for x in entries if x.card and x.study == paper.name},
        version=paper.version,
        texts=texts,
    )


def _command(evidence: Evidence) -> list[str]:
    """Format 1 stored no profile, so its command is the one that was typed."""
    typed = evidence.provenance.command
    if not evidence.repeat:
        return typed
    varied = ["--robustness"] * ("--robustness" in typed)
    return ["replication", "run", "--profile", f"{REPEAT}/profile.toml", *varied]


def _rerun(evidence: Evidence) -> schema.Rerun:
    """The command that asks for the same claims again, and the user's folders that it reads."""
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
    return schema.Rerun(command=shlex.join(words), needs=needs)


def exit_status(report: Report, strict: bool = False) -> int:
    """3 if a claim crashed or none ran, 1 if one fails, and else 0. Controls have no say."""
    verdicts = {claim.verdict for claim in report.claims}
    if "ERROR" in verdicts or verdicts == {"NOT RUN"}:
        return 3
    if strict:
        return int(bool(verdicts - {"PASS"} or report.provenance.missing_encoders))
    return int(any(each.verdict == "FAIL" and not each.model_written for each in report.claims))
