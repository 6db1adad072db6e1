"""Our values for the papers' figures. An exhibit is absent when its evidence is."""

from replication._storage.files import Strict

Matrix = list[list[float | None]]  # None is undefined


class Rdms(Strict):
    languages: list[str]
    encoders: list[str]
    concepts: list[str]
    rdms: Matrix  # (cell, pair): cells by language, then encoder; pairs in pdist order
    correlations: Matrix  # (cell, cell)


class Barcode(Strict):
    tokens: list[str]
    graph: Matrix  # (token, token) distances
    bars: Matrix  # (bar, 3): dimension, birth, death


class LanguageEffect(Strict):
    domain: str  # "color" or "adjective"
    metric: str
    dim: int
    subset: str  # "all" or "matched"
    separation: float | None
    z: float | None


class HeadMap(Strict):
    z: list[Matrix]  # (dimension, layer, head)
    significant: list[list[list[bool]]]


class BluesTest(Strict):
    test: str  # "blues", "triples-siniy" or "triples-goluboy"
    metric: str
    dim: int
    p: float | None
    z: float | None


class Histogram(Strict):
    edges: list[float]
    counts: list[int]
    z: float | None  # of the observed value against this null


class Nulls(Strict):
    """The length-matched colour test: mean distance between languages less that within."""

    metric: str
    dim: int
    observed: float
    free: Histogram  # the paper's shuffles
    within_length: Histogram  # shuffles within token count


class Exhibits(Strict):
    rdms: Rdms | None = None
    barcode: Barcode | None = None
    language_effects: list[LanguageEffect] | None = None
    head_map: HeadMap | None = None
    table1: list[BluesTest] | None = None
    nulls: list[Nulls] | None = None
