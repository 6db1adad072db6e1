"""How a run's text, languages, encoders and settings differ from a paper's, in sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from replication.corpus.sources import Corpus
from replication.encoders.settings import bundled_encoders
from replication.suite.evidence import Provenance
from replication.suite.judging.case import Case
from replication.suite.paper import papers
from replication.suite.settings import CORPUS_KEYS, Common, Study
from replication.suite.wording import counted

_OTHER_STUDY = (
    "This run does not study the paper's own words and encoder, so no published value applies."
)
_GENRE = (
    "Its genre may differ between languages and between words, which can pass for an effect of "
    "language."
)
# These have a sentence of their own, or do not touch the verdicts.
_TOLD_ELSEWHERE = {"model_written", "languages", "encoders", "encoder", "lines_per_word", "words"}


class SetUp:
    """One paper's part of a run: its settings (`ours`) and what it read, beside `theirs`."""

    def __init__(self, case: Case[Any], provenance: Provenance) -> None:
        self.case, self.provenance, self.paper = case, provenance, papers()[case.paper]
        self.ours: Study = case.settings
        self.theirs = self.paper.settings()
        read = {x.language: x for x in provenance.corpora if x.study == case.paper}
        self.read = [each for code, each in read.items() if code in self.ours.languages]
        self.languages = [code for code in self.ours.languages if code in read]
        self.encoders = [name for name in self.ours.encoder_names if name in provenance.models]

    def departures(self) -> Iterator[str]:
        ours, theirs = self.ours, self.theirs
        if not self.paper.published_applies(self.case):
            yield _OTHER_STUDY
        if not self.has_the_papers_text():
            yield from self._text()
        yield from _listed("languages", self.languages or ours.languages, theirs.languages)
        yield from _listed("encoders", self.encoders or ours.encoder_names, theirs.encoder_names)
        yield from changed_models(self.provenance, ours.encoder_names)
        yield from self._lines()
        yield from self.provenance.departures.get(self.paper.name, [])
        yield from self._settings()
        yield from self.paper.departures(self.case)

    def scope(self) -> str:
        """Such as "5 of the paper's 6 languages, and 14 more; 2 of the paper's 5 encoders"."""
        languages = _share("language", {*self.languages}, {*self.theirs.languages})
        return f"{languages}; {_share('encoder', {*self.encoders}, {*self.theirs.encoder_names})}"

    def has_the_papers_text(self) -> bool:
        """Whether the files that were read are the paper's own, wherever they were found."""
        sources = Corpus(self.theirs.corpus).sources
        return any(each.files for each in self.read) and all(
            {file.sha256 for file in each.files}
            == {x for source in sources for x in source.hashes(each.language).values()}
            for each in self.read
        )

    def _text(self) -> Iterator[str]:
        corpus, own = Corpus(self.ours.corpus), Corpus(self.theirs.corpus)
        profile = self.case.profile
        name, theirs = corpus.described(profile.descriptions), own.title or "the paper's own"
        instead = "" if corpus.name == own.name else f", not {theirs}"
        if is_model_written(self.ours):
            yield f"The text is model-written ({name}){instead}."
        elif instead:
            one_genre = corpus.sources and all(source.same_genre for source in corpus.sources)
            yield f"The text is {name}{instead}." + ("" if one_genre else f" {_GENRE}")
        else:
            for budget in filter(None, (source.budget for source in corpus.sources)):
                if (most := getattr(profile.sources, budget)) < getattr(Common().sources, budget):
                    yield f"At most the first {most:,} bytes of each file of {theirs} are read."

    def _lines(self) -> Iterator[str]:
        counts = {f"{word} ({x.language})": n for x in self.read for word, n in x.lines.items()}
        sizes, paper, target = counts.values(), self.theirs.lines_per_word, self.ours.lines_per_word
        if set(sizes) <= {paper}:
            return
        spread = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
        text = f"Each word has {spread} lines of text, where the paper has {paper:,}."
        short = sorted((word for word in counts if counts[word] < target), key=counts.__getitem__)
        if 0 < len(short) < len(counts):
            text += f" {len(short)} of {len(counts)} words fall short of {target:,}"
            text += f", most of all {', '.join(short[:3])}."
        yield text

    def _settings(self) -> Iterator[str]:
        theirs = _choices(Common(), self.theirs)
        for key, value in _choices(self.case.profile, self.ours).items():
            if value != (usual := theirs.get(key)):
                told = "the default" if usual is None else usual
                yield f"The setting {key} is {value}, not {told}."


def is_model_written(settings: Study) -> bool:
    return settings.model_written or any(x.model_written for x in Corpus(settings.corpus).sources)


def changed_models(provenance: Provenance, names: Iterable[str]) -> list[str]:
    """A sentence for each bundled encoder that was read from other weights, or at another layer."""
    found, bundled = [], bundled_encoders()
    for name in [name for name in names if name in provenance.models and name in bundled]:
        used, usual = provenance.models[name], bundled[name]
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


def _listed(what: str, ours: Sequence[str], theirs: Sequence[str]) -> Iterator[str]:
    if set(ours) != set(theirs):
        yield f"The {what} are {', '.join(ours)}. The paper has {', '.join(theirs)}."


def _share(noun: str, ours: set[str], theirs: set[str]) -> str:
    some = f"{len(ours & theirs)} of " if theirs - ours else ""
    more = f", and {len(ours - theirs)} more" if ours - theirs else ""
    return f"{some}the paper's {counted(len(theirs), noun).removeprefix('1 ')}{more}"


def _choices(common: Common, study: Study) -> dict[str, Any]:
    """The settings that a run reports if they are not the paper's."""
    words = study.words or common.words
    shared = common.model_dump(include={"permutations", "tf32", "precision"})
    own = study.model_dump(exclude={*_TOLD_ELSEWHERE, *CORPUS_KEYS, *study.for_controls})
    return shared | {"words": words and Corpus(words).name} | own
