"""Lists, in sentences, how a run's text, languages, encoders and settings differ from a paper's."""

from collections.abc import Iterable
from typing import Any

from replication.corpus.sources import HOSTS, Corpus
from replication.encoders.settings import bundled_encoders
from replication.suite.evidence import Provenance
from replication.suite.judging.case import Case
from replication.suite.paper import Paper
from replication.suite.settings import CORPUS_KEYS, Common, Profile, Study

_OTHER_STUDY = (
    "This run does not study the paper's own words and encoder, so no published value applies."
)
# These have a sentence of their own, or do not touch the verdicts.
_TOLD_ELSEWHERE = {
    *CORPUS_KEYS,
    *("model_written", "languages", "encoders", "encoder", "lines_per_word", "words"),
}


def is_model_written(settings: Study) -> bool:
    return settings.model_written or any(x.model_written for x in Corpus(settings.corpus).sources)


def departures(paper: Paper, case: Case[Any], provenance: Provenance) -> list[str]:
    ours, theirs = case.settings, paper.settings()
    encoders = [name for name in ours.encoder_names if name in provenance.models]
    read = {each.language for each in provenance.corpora if each.study == paper.name}
    languages = [code for code in ours.languages if code in read]
    own_text = has_the_papers_text(provenance, paper.name, ours, theirs)
    return [
        *[_OTHER_STUDY] * (not paper.published_applies(case)),
        *([] if own_text else _text(case.profile, ours, theirs)),
        *_listed("languages", languages or ours.languages, theirs.languages),
        *_listed("encoders", encoders or ours.encoder_names, theirs.encoder_names),
        *changed_models(provenance, ours.encoder_names),
        *_lines(provenance, paper.name, ours, theirs),
        *provenance.departures.get(paper.name, []),
        *_settings(case.profile, ours, theirs),
        *paper.departures(case),
    ]


def changed_models(provenance: Provenance, names: Iterable[str]) -> list[str]:
    found, bundled = [], bundled_encoders()
    for name in names:
        used, usual = provenance.models.get(name), bundled.get(name)
        if not (used and usual):
            continue
        # With no layer of its own, an encoder is read at a depth that only its weights tell.
        chosen = provenance.settings.get("encoders", {}).get(name, {}).get("layer")
        layer = used.layer if usual.layer is None and chosen is None else usual.layer
        if (used.source, used.layer) != (usual.source, layer):
            where = "two thirds of its depth" if usual.layer is None else f"layer {usual.layer}"
            found.append(
                f"{name} is {used.source} at layer {used.layer}, not {usual.source} at {where}."
            )
        elif usual.revision not in (None, used.revision):
            found.append(f"{name} is at revision {used.revision}, not {usual.revision}.")
    return found


def has_the_papers_text(provenance: Provenance, study: str, ours: Study, paper: Study) -> bool:
    """Whether the files that were read are the paper's own, wherever they were found."""
    read = [x for x in provenance.corpora if x.study == study and x.language in ours.languages]
    sources = Corpus(paper.corpus).sources
    return any(each.files for each in read) and all(
        {file.sha256 for file in each.files}
        == {x for source in sources for x in source.hashes(each.language).values()}
        for each in read
    )


def _text(profile: Profile, ours: Study, paper: Study) -> list[str]:
    corpus, own = Corpus(ours.corpus), Corpus(paper.corpus)
    name, sources = corpus.described(profile.descriptions), corpus.sources
    theirs = own.title or "the paper's own"
    if is_model_written(ours):
        instead = "" if corpus.name == own.name else f", not {theirs}"
        return [f"The text is model-written ({name}){instead}."]
    if corpus.name != own.name:
        if sources and all(source.same_genre for source in sources):
            return [f"The text is {name}, not {theirs}."]
        return [
            f"The text is {name}, not {theirs}. Its genre may differ between languages and "
            "between words, which can pass for an effect of language."
        ]
    found, set_up, usual = [], dict(profile.sources), dict(Common().sources)
    for source in sources:
        if source.host and set_up[source.host] != HOSTS[source.host]:  # as 0.2.0 recorded it
            found.append(f"{theirs} is read from a mirror.")
        if source.budget and (most := set_up[source.budget]) < usual[source.budget]:
            found.append(f"At most the first {most:,} bytes of each file of {theirs} are read.")
    return found


def _listed(what: str, ours: Iterable[str], paper: Iterable[str]) -> list[str]:
    if set(ours) == set(paper):
        return []
    return [f"The {what} are {', '.join(ours)}. The paper has {', '.join(paper)}."]


def _lines(provenance: Provenance, study: str, ours: Study, theirs: Study) -> list[str]:
    counts = [
        (f"{word} ({corpus.language})", count)
        for corpus in provenance.corpora
        if corpus.study == study and corpus.language in ours.languages
        for word, count in corpus.lines.items()
    ]
    sizes, paper, target = {n for _, n in counts}, theirs.lines_per_word, ours.lines_per_word
    if sizes <= {paper}:
        return []
    sizes_text = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    text = f"Each word has {sizes_text} lines of text, where the paper has {paper:,}."
    short = sorted((pair for pair in counts if pair[1] < target), key=lambda pair: pair[1])
    if 0 < len(short) < len(counts):
        rarest = ", ".join(word for word, _ in short[:3])
        text += (
            f" {len(short)} of {len(counts)} words fall short of {target:,}, most of all {rarest}."
        )
    return [text]


def _settings(profile: Profile, study: Study, paper: Study) -> list[str]:
    def chosen(common: Common, own: Study) -> dict[str, Any]:
        words = own.words or common.words
        return (
            common.model_dump(include={"permutations", "tf32", "precision"})
            | {"words": words and Corpus(words).name}
            | own.model_dump(exclude=_TOLD_ELSEWHERE | {*own.for_controls})
        )

    ours = chosen(profile, study)
    theirs = {key: value for key, value in chosen(Common(), paper).items() if value is not None}
    return [
        f"The setting {key} is {value}, not {theirs.get(key, 'the default')}."
        for key, value in ours.items()
        if value != theirs.get(key)
    ]
