"""Does a language keep its geometry in another genre?"""

from collections.abc import Sequence
from typing import cast

import numpy as np

from replication._compute import Array
from replication.errors import UnavailableError
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.papers.color_geometry.probes.comparison import Comparison, show_terms, tell_lines
from replication.papers.color_geometry.probes.readings import Layout
from replication.papers.color_geometry.probes.records import Genres, Terms
from replication.papers.color_geometry.probes.sample import (
    CellVectors,
    MainSample,
    Rows,
    cell_vectors,
    probe_lines,
    readable,
)
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.correlation import cross_spearman
from replication.suite.computing.run import Run
from replication.suite.computing.shortfalls import require_lines
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part

SECOND = "second_corpus"


def compare(layout: Layout, samples: Sequence[CellVectors], left_out: Sequence[str] = ()) -> Genres:
    """`samples` are two of the run's corpus, and then one of the second."""
    a, b, other = (layout.whole(each, f"genre {at}") for at, each in enumerate(samples))

    def terms(rho: Array) -> Terms:
        return Terms.of(layout.grid.same_language(rho), layout.grid.neither(rho))

    return Genres(
        **layout.sampled,
        left_out=list(left_out),
        within=terms(cross_spearman(a, b)),
        across=terms((cross_spearman(a, other) + cross_spearman(b, other)) / 2),
    )


def three_samples(own: Lines, own_rows: Rows, other: Lines, other_rows: Rows) -> list[Rows]:
    """Of one size for each word, so that noise is alike in all three. No two share a line.

    Two corpora may overlap. A line that both have counts for the second alone.
    """
    taken = {line.text for line in other}
    samples: list[dict[WordLabel, Array]] = [{}, {}, {}]
    for word, rows in other_rows.items():
        free = np.array([x for x in own_rows[word] if own.by_word[word][x].text not in taken], int)
        size = min(len(rows), len(free) // 2)
        for sample, each in zip(samples, (free, free[size:], rows), strict=True):
            sample[word] = each[:size]
    return list(samples)


def _genres(run: Run[GeometrySettings]) -> Genres:
    main, left_out = run.shared(MainSample), list[str]()
    lines = _second_lines(run, main)
    rows = {word: np.arange(len(each)) for word, each in lines.by_word.items()}
    usable = _with_enough(run, three_samples(main.lines, main.rows, lines, rows)[0], left_out)
    lines = Lines({word: lines.by_word[word] for word in usable}, lines.files)
    readers = {encoder.name: main.read(encoder, lines) for encoder in main.encoders}
    read = readable({word: rows[word] for word in usable}, readers.values())
    a, b, other = three_samples(main.lines, main.rows, lines, read)
    kept = _with_enough(run, other, left_out)
    used = {word: [lines.by_word[word][at] for at in each] for word, each in kept.items()}
    run.record(Lines(used, lines.files), SECOND)
    own_texts = {line.text for line in main.lines}
    if twice := sum(line.text in own_texts for line in lines):
        left_out.append(
            f"The corpora overlap: {twice:,} of the second's {len(lines):,} lines are also in the "
            "first's sample, and are left out there. The genres may overlap as well."
        )
    layout = Layout(main.vocabularies(kept), main.families, run.settings, run.seed)
    own = [cell_vectors(main.readers, each) for each in (a, b)]
    return compare(layout, [*own, cell_vectors(readers, other)], left_out)


def _second_lines(run: Run[GeometrySettings], main: MainSample) -> Lines:
    """In the languages that both corpora have, and cut as the run's own lines are."""
    languages = [code for code in main.lines.languages if run.has_text(code, SECOND)]
    study = GeometryStudy(run.varied(corpus=run.corpus(SECOND), lines_per_word=probe_lines(run)))
    lines = Lines.joined(map(study.mine, languages))
    if run.settings.capitalised:
        return lines
    return lines.where(np.array([line.form == line.form.lower() for line in lines], bool))


def _with_enough(run: Run[GeometrySettings], rows: Rows, left_out: list[str]) -> Rows:
    """The languages that have enough lines of every word. The others are added to `left_out`."""
    kept: dict[WordLabel, Array] = {}
    for code in dict.fromkeys(word.language for word in rows):
        own = {word: each for word, each in rows.items() if word.language == code}
        try:
            require_lines({word: len(each) for word, each in own.items()})
            kept |= own
        except UnavailableError as error:
            left_out.append(f"{run.corpora.words(code).name} is left out: {error}.")
    if len({word.language for word in kept}) < 2:
        need = "it needs two languages with different lines of every word in the two corpora."
        raise UnavailableError(" ".join([need, *left_out]).removesuffix("."))
    return kept


def _reads(run: Run[GeometrySettings]) -> list[Input]:
    found = [code for code in run.settings.languages if run.has_text(code, SECOND)]
    return [Input(SECOND, languages=found, per_word=probe_lines(run))]


PART = Part("genres", Genres, _genres, _reads)


class AcrossGenres(Comparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        data = self.data = cast(Genres, case.need(PART.name))
        labels = "within one corpus", "across the two corpora"
        super().__init__(data.within.advantage, data.across.advantage, data.size, *labels)


def side_checks(genres: AcrossGenres, finding: Finding) -> None:
    data = genres.data
    genres.tell(finding, "Across the two corpora, {} of the effect remains", "Another genre")
    show_terms(finding, data.within, "within one corpus", data.size)
    show_terms(finding, data.across, "across the two corpora", data.size)
    tell_lines(finding, data, "in each of three samples")
