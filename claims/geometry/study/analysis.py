"""The effects that the geometry claims judge, and the paper's values to set beside them."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import count

import numpy as np
import pandas as pd

import replication as rp
from replication.authoring import Case, Value
from replication.claims.geometry import PAPER
from replication.claims.geometry.study import GeometrySettings
from replication.rsa.analysis import CORRELATION, Grid, smallest_p
from replication.rsa.cells import Cells
from replication.stats import correlation
from replication.stats.effect import ALPHA
from replication.stats.permutation import PermutationResult, generator
from replication.suite.judging.finding import too_small

DATA = PAPER.rules / "published"
TEXT = tomllib.loads((DATA / "text.toml").read_text("utf-8"))

Statistic = Callable[[Cells, np.ndarray], np.ndarray]  # of the correlations between the cells


@cache
def figure2() -> pd.DataFrame:
    """The correlations between its 30 RDMs, labelled such as "en/mbert"."""
    return pd.read_csv(DATA / "geometry-figure2.csv").set_index("cell")


class PublishedGeometry:
    """The geometry paper's values for the cells of a run, where it has them all."""

    def __init__(
        self, cells: Sequence[tuple[str, str]], families: Sequence[str], words: int
    ) -> None:
        """`cells` are the run's (language, encoder) pairs, and `words` its number of words."""
        self.matrix = figure2()
        names = [f"{language}/{encoder}" for language, encoder in cells]
        self.shared = [name for name in names if name in self.matrix.index]
        encoders = list(dict.fromkeys(name.split("/")[1] for name in self.matrix.index))
        self.whole = Cells.of(len(self.matrix) // len(encoders), encoders), self.matrix.to_numpy()
        self.has_all_cells = self.shared == names
        self._same = self.whole
        if self.has_all_cells:
            self._same = Cells.of(len(names) // len(families), families), self.rho(names)
        self._lines = words * TEXT["lines_per_word"]

    def rho(self, names: list[str]) -> np.ndarray:
        return self.matrix.loc[names, names].to_numpy()

    def of(self, statistic: Statistic) -> Value:
        """On our cells if the paper has them all, and otherwise on its whole grid."""
        same, whole = float(statistic(*self._same)), float(statistic(*self.whole))
        whole_grid = whole if len(self._same[1]) != len(self.matrix) else None
        return Value(value=same, n=self._lines, whole_grid=whole_grid, like_ours=self.has_all_cells)

    def on_shared(self, cells: Cells, statistic: Statistic) -> Value:
        """For the `cells` that a larger grid of ours has in common with the paper's."""
        value, whole = statistic(cells, self.rho(self.shared)), statistic(*self.whole)
        return Value(value=float(value), n=self._lines, whole_grid=float(whole))

    def english_pair(self) -> Value:
        lines = len(TEXT["concepts"]) * TEXT["lines_per_word"]
        return Value(value=self.rho(["en/mbert", "en/xlmr-base"])[0, 1], n=lines)

    def mmbert_lead(self) -> Value:
        own = self.has_all_cells and any(name.endswith("/mmbert") for name in self.shared)
        names = self.shared if own else list(self.matrix.index)
        grid, rho = self._same if own else self.whole
        lead = grid.lead_over(rho, np.array([name.endswith("/mmbert") for name in names]))
        return Value(value=float(lead), n=self._lines, like_ours=own)


class GeometryCase(Case[GeometrySettings]):
    """A run's grid of RDMs, with the effects that `Grid` does not give itself."""

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.need("grid"), self.seed, self.permutations)

    @cached_property
    def published(self) -> PublishedGeometry:
        data = self.grid.data
        return PublishedGeometry(data.cells, data.families, sum(map(len, data.lines)))

    @property
    def has_the_papers_concepts(self) -> bool:
        """A word list may put any words under the name "color"."""
        if (grid := self.evidence.parts.get("grid")) is None:
            return self.settings.domain == GeometrySettings().domain
        return {*grid.concepts, *grid.left_out} == set(TEXT["concepts"])

    def require_enough_cells(self) -> None:
        """Shuffling the languages of a small grid could never give a significant result."""
        delta, data = self.grid.delta, self.grid.data
        languages, encoders = len(data.languages), len(set(data.families))
        if (least := smallest_p(languages, encoders)) > ALPHA:
            more = next(n for n in count(languages) if smallest_p(n, encoders) <= ALPHA)
            remedy = f"It has {languages} languages, and with {encoders} encoders needs {more}"
            raise too_small(least, remedy, [delta])

    def split_half_reliability(self) -> rp.Effect:
        """The mean ρ between a cell's RDMs from two disjoint halves of the lines."""
        values = np.diagonal(self.grid.across_halves, axis1=1, axis2=2).mean(1)
        found = self.grid.effect("mean split-half ρ", values, CORRELATION)
        return found.called("agreement between two halves of the lines (split-half ρ)")

    def projected_reliability(self) -> rp.Effect:
        """That ρ, projected by the Spearman–Brown formula to the paper's number of lines."""
        lines = f"{TEXT['lines_per_word']:,} lines a word"
        values = self.grid.reliabilities(TEXT["lines_per_word"]).mean(1)
        found = self.grid.effect(f"mean reliability at {lines}", values, (0, 1))
        return found.called(f"agreement between two samples, projected to {lines} (ρ)")

    def english_pair(self) -> rp.Effect:
        grid, wanted = self.grid, [("en", "mbert"), ("en", "xlmr-base")]
        if lacking := [cell for cell in wanted if cell not in grid.data.cells]:
            raise rp.UnavailableError(f"it needs {lacking[0][1]} on en")
        a, b = map(grid.data.cells.index, wanted)
        test = self._mantel("english pair", grid.ranks[0, a], grid.ranks[0, b])
        found = grid.effect("ρ of mBERT and XLM-R in English", grid.rho[:, a, b], CORRELATION, test)
        lines = {"n": sum(grid.data.lines[grid.data.languages.index("en")])}
        return found.model_copy(update=lines).called("agreement of the two encoders on English (ρ)")

    def lead_over_mmbert(self) -> rp.Effect:
        grid = self.grid
        if "mmbert" not in grid.data.encoders:
            raise rp.UnavailableError("it is about the encoder mmbert, which this run lacks")
        if (encoders := len(set(grid.data.families))) < 3:
            raise rp.UnavailableError(f"it needs three encoders, and this run has {encoders}")
        lead = grid.cells.lead_over(grid.rho, np.array([x == "mmbert" for _, x in grid.data.cells]))
        name = "how much more the other encoders agree with each other than with mmBERT (ρ)"
        return grid.effect("the others' lead over mmbert in same-language ρ", lead).called(name)

    def reliability_and_agreement(self) -> rp.Effect:
        grid, key = self.grid, "r over cells of reliability and same-language ρ"
        r = correlation.pearson(grid.reliabilities(), grid.cells.same_language_by_cell(grid.rho))
        name = "correlation of an RDM's reliability with its agreement with other encoders (r)"
        return grid.effect(key, r, CORRELATION).called(name)

    def shared_cells(self) -> tuple[Cells, np.ndarray]:
        """The cells that the published matrix has too, and our correlations among them."""
        if not self.has_the_papers_concepts:
            raise rp.UnavailableError("the published matrix is for the paper's own words only")
        grid = self.grid
        chosen = np.array(["/".join(cell) in self.published.shared for cell in grid.data.cells])
        cells = Cells(grid.cells.language[chosen], grid.cells.encoder[chosen])
        if len(set(cells.language)) < 2 or len(set(cells.encoder)) < 2:
            raise rp.UnavailableError(
                "it needs two of the paper's languages and two of its encoders"
            )
        return cells, grid.rho[:, chosen][:, :, chosen]

    def pattern(self) -> rp.Effect:
        cells, rho = self.shared_cells()
        ours = cells.without_means(rho)
        theirs = cells.without_means(self.published.rho(self.published.shared))
        key = "r with the published matrix, beyond its three means"
        r = correlation.pearson(ours, theirs)
        found = self.grid.effect(key, r, CORRELATION, self._mantel("pattern", ours[0], theirs))
        return found.called("correlation with the published matrix, beyond its block means (r)")

    def _mantel(self, purpose: str, a: np.ndarray, b: np.ndarray) -> PermutationResult:
        return correlation.mantel(a, b, self.permutations, generator(self.seed, purpose))
