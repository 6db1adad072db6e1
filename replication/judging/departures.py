"""How a run departs from the papers, read from its evidence."""

from replication.evidence.parts import Evidence
from replication.evidence.provenance import Provenance, StudyName
from replication.profiles import paper_encoders
from replication.settings import Profile, Study

_PAPER = Profile(encoders=paper_encoders())
_CORPORA = {"cc100": "CC-100", "leipzig": "Leipzig news", "sample": "the bundled sample"}
# These have a sentence of their own, or do not touch the verdicts.
_TOLD_ELSEWHERE = {
    "corpus",
    "model_written",
    "languages",
    "encoders",
    "lines_per_word",
    "second_corpus",
}
_ALWAYS = {
    "geometry": [
        "The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or "
        "intervals: those are ours. Words are matched by listed forms."
    ],
    "topology": [
        "Words are matched by listed forms, not by a lemmatizer.",
        "Distances are exact, from float32 attention; the author's are within 1%, from float16.",
    ],
}


def is_model_written(settings: Study) -> bool:
    return settings.model_written or settings.corpus == "sample"


def departures(evidence: Evidence, study: StudyName) -> list[str]:
    provenance = evidence.provenance
    encoders = ["mbert"]
    if study == "geometry":
        encoders = list((evidence.geometry or provenance.settings.geometry).encoders)
    return [
        *_text(provenance.settings, study),
        *_grid(evidence, study, encoders),
        *changed_models(provenance, encoders),
        *_lines(provenance, study),
        *provenance.departures.get(study, []),
        *_settings(provenance.settings, study),
        *_ALWAYS[study],
    ]


def changed_models(provenance: Provenance, names: list[str]) -> list[str]:
    found = []
    for name in names:
        used, paper = provenance.models.get(name), _PAPER.encoders.get(name)
        if not (used and paper):
            continue
        if (used.source, used.layer) != (paper.source, paper.layer):
            found.append(
                f"{name} is {used.source} at layer {used.layer}, "
                f"not {paper.source} at layer {paper.layer}."
            )
        elif paper.revision not in (None, used.revision):
            found.append(f"{name} is at revision {used.revision}, not {paper.revision}.")
    return found


def _text(profile: Profile, study: StudyName) -> list[str]:
    ours, paper = getattr(profile, study), getattr(_PAPER, study)
    name, theirs = _CORPORA.get(ours.corpus, f"the folder {ours.corpus}"), _CORPORA[paper.corpus]
    if is_model_written(ours):
        return [f"The text is model-written ({name}), not {theirs}."]
    if ours.corpus != paper.corpus:
        return [
            f"The text is {name}, not {theirs}. Its genre may differ between languages and "
            "between words, which can feed a language effect."
        ]
    setting = f"{paper.corpus}_url"
    found = []
    if (url := getattr(profile.sources, setting)) != getattr(_PAPER.sources, setting):
        found.append(f"{theirs} is read from the mirror {url}.")
    if profile.sources.folder:
        found.append(f"Files in {profile.sources.folder} are taken for {theirs}.")
    return found


def _grid(evidence: Evidence, study: StudyName, encoders: list[str]) -> list[str]:
    settings = evidence.provenance.settings
    geometry = evidence.geometry or settings.geometry
    languages = (geometry if study == "geometry" else settings.topology).languages
    compared = [("Languages", list(languages), getattr(_PAPER, study).languages)]
    if study == "geometry":
        compared.append(("Encoders", encoders, _PAPER.geometry.encoders))
    return [
        f"{what}: {', '.join(ours)}. The paper has {', '.join(paper)}."
        for what, ours, paper in compared
        if set(ours) != set(paper)
    ]


def _lines(provenance: Provenance, study: StudyName) -> list[str]:
    counts = [
        (f"{word} ({corpus.language})", count)
        for corpus in provenance.corpora
        if corpus.study == study
        for word, count in corpus.lines.items()
    ]
    sizes, paper = {count for _, count in counts}, getattr(_PAPER, study).lines_per_word
    if sizes <= {paper}:
        return []
    sizes_text = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    text = f"Lines a word: {sizes_text}. The paper has {paper:,}."
    target = getattr(provenance.settings, study).lines_per_word
    short = sorted((pair for pair in counts if pair[1] < target), key=lambda pair: pair[1])
    if 0 < len(short) < len(counts):
        rarest = ", ".join(word for word, _ in short[:3])
        text += (
            f" {len(short)} of {len(counts)} words fall short of {target:,}, most of all {rarest}."
        )
    return [text]


def _settings(profile: Profile, study: StudyName) -> list[str]:
    ours, paper = (
        each.model_dump(include={"permutations", "tf32", "words"})
        | getattr(each, study).model_dump(exclude=_TOLD_ELSEWHERE)
        for each in (profile, _PAPER)
    )
    return [
        f"The setting {key} is {value}, not {'the default' if paper[key] is None else paper[key]}."
        for key, value in ours.items()
        if value != paper[key]
    ]
