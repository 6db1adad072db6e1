"""Do languages differ more in their loops than two genres of one language?"""

from functools import cached_property
from itertools import combinations

from replication.errors import UnavailableError
from replication.interface.lines import Lines
from replication.papers.attention_loops import names
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, tell
from replication.papers.attention_loops.published import H1, Measure
from replication.papers.attention_loops.records import Contexts, Loops
from replication.papers.attention_loops.sample import Languages
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.suite.computing.run import Run
from replication.suite.computing.shortfalls import FEWEST_LINES
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part
from replication.suite.wording import span


def _genres(run: Run[TopologySettings]) -> list[Contexts]:
    """A record for each language that can be compared between the two corpora."""
    study, found, reasons = run.shared(TopologyStudy), [], []
    for language in study.languages:
        if run.has_text(language, "second_corpus"):
            try:
                found.append(_both_corpora(run, language))
            except UnavailableError as error:
                reasons.append(f"in {language}, {error}")
    if not found:
        raise UnavailableError("; ".join(reasons) or "the two corpora have no language in common")
    return found


def _both_corpora(run: Run[TopologySettings], language: str) -> Contexts:
    """The two corpora take the place of two languages, on the words that both have."""
    study = run.shared(TopologyStudy)
    first, second = (
        run.mine([language], corpus=x, record=False) for x in ("corpus", "second_corpus")
    )
    words = [word for word, lines in second.by_word.items() if len(lines) >= FEWEST_LINES]
    if not words:
        raise UnavailableError("the second corpus has too few lines with the listed words")
    second = study.select(Lines({word: second.by_word[word] for word in words}, second.files)).lines
    run.record(second, "second_corpus")
    renamed = {"language": f"{language} (second corpus)"}
    others = {word.model_copy(update=renamed): second.by_word[word] for word in words}
    selection = study.select(Lines({word: first.by_word[word] for word in words} | others))
    return study.loops(selection, f"two corpora of {language}", selection.languages == language)


PART = Part("genre", list[Loops], _genres, lambda _: [Input(), Input("second_corpus")])


class Genres(Probe):
    def between_corpora(self, measure: Measure) -> list[Rival]:
        found = []
        for code, sample in self.samples.items():
            name = names.language(code)
            label = Label(
                f"between two corpora of {code}",
                f"of two corpora of {name}",
                f"Two genres of {name}",
            )
            found.append(
                self.rival(measure, label, sample.within_length(measure), len(sample.language))
            )
        return found

    @cached_property
    def samples(self) -> dict[str, Languages]:
        records = {each.words[0].language: each for each in self.case.need("genre")}
        draws = self.topology.draws
        return {code: Languages(f"genre {code}", x, True, draws) for code, x in records.items()}


def describe(genres: Genres, finding: Finding) -> None:
    by_language = list(zip(*(genres.between_corpora(measure) for measure in H1), strict=True))
    sentences = [
        f"Two genres of {names.language(code)} differ in loops {{}} as much as the languages do"
        for code in genres.samples
    ]
    tell(finding, *zip(sentences, by_language, strict=True))
    if absent := [code for code in genres.main.codes if code not in genres.samples]:
        finding.notes.append(
            f"It says nothing of {names.languages(absent)}: the second corpus has no file, or too "
            "few lines that match the first corpus's in length."
        )
    if len(genres.main.codes) > 2:
        _pairs_of_languages(genres, finding, [wasserstein for wasserstein, _ in by_language])


def _pairs_of_languages(genres: Genres, finding: Finding, rivals: list[Rival]) -> None:
    """Two genres are two groups, so a pair of languages is the like comparison."""
    pairs = {}
    for pair in combinations(genres.main.codes, 2):
        wasserstein, bottleneck = (
            genres.topology.separation_among(pair, measure) for measure in H1
        )
        pairs[names.languages(pair)] = finding.show(wasserstein, rival=names.languages(pair))
        finding.show(bottleneck)
    each = "; ".join(f"{name} {span([s])}" for name, s in pairs.items())
    finding.notes.append(f"For each pair of languages, S by Wasserstein distance is: {each}.")
    closest = min(pairs, key=lambda name: pairs[name].estimate or 0)
    widest = max(rivals, key=lambda rival: rival.s.estimate or 0)
    if widest.s.significantly_positive and (widest.s.high or 0) >= (pairs[closest].estimate or 0):
        finding.caveats.append(
            f"{widest.label.short} may differ as much as {closest} do, or more: by Wasserstein "
            f"distance, S is {span([widest.s])} for the genres and {span([pairs[closest]])} "
            "for the languages."
        )
