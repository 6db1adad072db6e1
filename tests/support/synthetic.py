"""Seeded synthetic evidence with planted effects. The defaults give about the papers' results."""

from functools import cache

import numpy as np
from scipy.linalg import null_space
from scipy.spatial.distance import pdist, squareform
from scipy.stats import norm, zscore

from replication import __version__
from replication.claims.geometry.study.analysis import figure2
from replication.claims.topology.study import published
from replication.claims.topology.study.published import H1
from replication.claims.topology.study.records import Contexts, Entropy, Figure1, Heads
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel
from replication.corpus.words import load_word_list
from replication.encoders.vectors import Vectors
from replication.rsa import Method
from replication.rsa.cells import Cells
from replication.rsa.sample import GridSample, spelling_distances
from replication.rsa.signature import SignatureCondition, SplitHalfRdms
from replication.stats.correlation import ranks, residual
from replication.stats.design import matched
from replication.stats.groups import AbxCondition
from replication.stats.permutation import generator
from replication.suite.evidence import Evidence, PaperEvidence, Provenance, RecordedVariant
from replication.suite.judging.case import case_of
from replication.suite.paper import catalogue, papers
from replication.suite.profiles import load_profile

LANGUAGES = ("en", "ru", "es", "it", "el", "tr")
ENCODERS = ("mbert", "xlmr-base", "xlmr-large", "mdeberta", "mmbert")
FERTILITY = {"en": 1.2, "es": 1.25, "ru": 1.8}
TOKENS = {"en": 25, "es": 27, "ru": 34}

_COSINE_SD = 0.13  # as large as keeps a random Gram matrix of 11 concepts positive
_LINE_SD = 0.17  # a reliability of about .9 at 30 lines a word
_FEATURES = 64
_MEAN_DISTANCE = np.array([[1.0, 0.1], [0.3, 0.05]])  # (metric, dimension)


def settings(**overrides):
    """The paper profile with few permutations and resamples.

    Overrides have a profile's shape: `settings(permutations=9, topology={"resamples": 20})`.
    """
    geometry = {"resamples": 40, "splits": 10} | overrides.pop("geometry", {})
    topology = {"resamples": 100, "regression_permutations": 199} | overrides.pop("topology", {})
    table = {"name": "synthetic", "permutations": 399, "geometry": geometry, "topology": topology}
    return load_profile("paper", table | overrides)


def evidence(profile=None, unavailable=(), crashed=(), **parts):
    """Evidence that holds just `parts`, to be judged with `profile` (by default, `settings()`).

    A part goes by its own name or, where both papers have one of that name, with the paper's
    before it: `geometry_variants`. `geometry` is the grid.
    """
    profile, found = profile or settings(), {name: PaperEvidence() for name in papers()}
    for kind, given in (("parts", parts), ("unavailable", unavailable), ("crashed", crashed)):
        for name, value in dict(given).items():
            paper, part = _place(name)
            getattr(found[paper], kind)[part] = value
    provenance = Provenance(version=__version__, settings=profile.table(), seed=profile.seed)
    return Evidence(provenance=provenance, papers=found)


def _place(name):
    name = "grid" if name == "geometry" else name
    if name in catalogue():  # a control
        return catalogue()[name].study, name
    (only,) = [
        (paper.name, part)
        for paper in papers().values()
        if (part := name.removeprefix(f"{paper.name}_")) in (*paper.parts_by_name, "variants")
        and name != "variants"
    ]
    return only


def case(paper, profile=None, **parts):
    """What an analysis is made from."""
    profile = profile or settings()
    return case_of(paper, evidence(profile, **parts).papers[paper], profile)


@cache
def word_labels(language, domain="color"):
    words = load_word_list(language).words(domain)
    return tuple(WordLabel(language=language, concept=w.concept, lemma=w.lemma) for w in words)


def geometry(
    language=1.0,
    encoder=0.0,
    noise=1.0,
    lines=30,
    languages=LANGUAGES,
    encoders=ENCODERS,
    seed=0,
    *,
    shared=0.95,
    own=1.2,
    pattern=0.0,
    only_concept=None,
    spelling=False,
    same_lines=0.0,
    world=None,
    families=(),
    tokenizers=None,
    profile=None,
    headline_only=False,
):
    """A grid of RDMs, computed by the product from made-up occurrence vectors.

    A cell's true RDM is a sum of uncorrelated parts, with the weights `language`, `encoder`,
    `shared` (by all cells) and `own`. The defaults give same-language ρ ≈ .5 and same-encoder
    ρ ≈ .23. `language=0` gives Δ ≈ 0; with `shared=0` too, no two cells agree.

    noise: the spread of a word's lines. 1 is a reliability near .9 at 30 lines, and 100 none at
        all. A dict sets it by encoder, the rest being 1: `{"mmbert": 6}` is an unreliable mmBERT.
    pattern: 1 adds the published matrix's departures from its three means, -1 their opposite.
    only_concept: languages differ only in where this concept lies, as in `only_concept="blue"`.
    spelling: a language's part is the spelling RDM of its (made-up) words.
    same_lines: the share of the lines' variance that all encoders have in common.
    world: the seed of the true RDMs, if not `seed`, which draws the lines.
    families: for each encoder, what it counts as. tokenizers: by default, each has its own.
    headline_only: several times faster, without the dropped concepts, fifths, halves and spelling.
    """
    profile, world = profile or settings(), seed if world is None else world
    concepts = [word.concept for word in word_labels("en")]
    lemmas = {code: _lemmas(code, concepts, spelling, world) for code in languages}
    cells = [(code, name) for code in languages for name in encoders]
    planted = 0 if only_concept or spelling else language
    target = _target_correlations(cells, planted, encoder, shared, own, pattern)
    cosines = dict(zip(cells, _with_correlations(target, len(concepts), world), strict=True))

    def occurrences(code, name):
        cosine = cosines[code, name]
        if spelling:
            form = zscore(ranks(squareform(spelling_distances(lemmas[code]))))
            rest = np.linalg.norm([encoder, shared, own])
            cosine = (rest * cosine - language * form) / np.hypot(rest, language)
        centres = _root(np.eye(len(concepts)) + _COSINE_SD * squareform(cosine))
        if only_concept and language:
            mixture = zscore(generator(world, "place", code).normal(size=len(concepts) - 1))
            at = concepts.index(only_concept)
            centres[at] = mixture @ np.delete(centres, at, 0) / np.linalg.norm(mixture)
        shape = len(concepts), lines, len(concepts)
        common, apart = (generator(seed, code, each).normal(size=shape) for each in ("", name))
        spread = _LINE_SD * (noise.get(name, 1) if isinstance(noise, dict) else noise)
        jitter = spread * (np.sqrt(same_lines) * common + np.sqrt(1 - same_lines) * apart)
        return (centres[:, None] + jitter).reshape(-1, len(concepts))

    text = Lines(
        {
            WordLabel(language=code, concept=concept, lemma=lemma): [
                Line(f"{lemma} {at}", 0, 1) for at in range(lines)
            ]
            for code in languages
            for concept, lemma in zip(concepts, lemmas[code], strict=True)
        }
    )
    readers = [
        Vectors.from_array(
            text, np.vstack([occurrences(x, name) for x in languages]), name, tokenizer=own
        )
        for name, own in zip(encoders, tokenizers or encoders, strict=True)
    ]
    own_settings = profile.studies["geometry"]
    sample = GridSample(
        text, readers, Method("words", own_settings.resamples, own_settings.splits, seed)
    )
    if headline_only:
        return sample.headline(families)
    data = sample.completed(sample.headline(families))
    for cell, (code, name) in zip(data.baseline_rdms, cells, strict=True):  # arrays have no pieces
        cell[1] = pdist(generator(world, "pieces", code, name).integers(1, 5, (len(concepts), 1)))
    return data


def halves(language=1.0, languages=19, readers="ab", noise=0.3, shared=1.0, seed=0, world=0):
    """RDMs with a part that all share, one of the language's, one of the reader's, and noise."""
    truth, rng = generator(world, "truth"), generator(seed, "halves", readers)
    common, own = truth.normal(size=55), truth.normal(size=(languages, 1, 55))
    rdms = shared * common + language * own + 0.7 * rng.normal(size=(languages, len(readers), 55))
    return SplitHalfRdms(
        languages=[f"l{at}" for at in range(languages)],
        concepts=list("abcdefghijk"),
        readers=list(readers),
        tokenizers=list(readers),
        rdms=rdms + noise * rng.normal(size=(2, *rdms.shape)),
    )


def carried(language, languages=19, **knobs):
    """A reading whose part of the language has this weight, where the run's has 1."""
    run = halves(1, languages)
    return {
        "": SignatureCondition(
            reading=halves(language, languages, "xy", **knobs), against=run, full=run
        )
    }


def apart(language, lengths=None):
    """Lines with this language effect, beside a full value of .05. It may keep a few `lengths`."""
    ours, full = (
        contexts(language=x, length=0, draw=at).pairs(H1[0])
        for at, x in enumerate((language, 0.05))
    )
    ours = ours.only(np.isin(ours.tokens, lengths)) if lengths else ours
    return {"h1": AbxCondition(lines=[ours], full=full)}


def variant(label, claims, data, group="method"):
    """The geometry's first headline rule on a grid, as a run records it."""
    grid = case("geometry", geometry=data).grid
    effects = {x.key: x for x in (grid.delta, grid.same_language)}
    return RecordedVariant(group=group, label=label, claims=claims, effects=effects)


def _lemmas(language, concepts, spelling, world):
    size = len(concepts)
    first = {word.concept: word.lemma for word in reversed(word_labels(language))}
    lemmas = [first[concept] for concept in concepts]
    if spelling:  # stretches of a ring of letters: every word is as typical as any other
        ring = "abcdefghijklmnopqrstuvwxyz"[:size] * 2
        lemmas = [ring[at : at + 5] for at in generator(world, language).permutation(size)]
    return lemmas


def _target_correlations(cells, language, encoder, shared, own, pattern):
    grid = Cells(*(np.unique(labels, return_inverse=True)[1] for labels in np.transpose(cells)))
    target = language**2 * grid.language_pairs + encoder**2 * grid.encoder_pairs + shared**2
    target = target / (language**2 + encoder**2 + shared**2 + own**2)
    if pattern:
        names = ["/".join(cell) for cell in cells]
        theirs = figure2().loc[names, names]
        target += pattern * squareform(grid.without_means(theirs.to_numpy()))
    np.fill_diagonal(target, 1)
    return target


def _with_correlations(target, concepts, world):
    """Condensed matrices whose rows sum to 0, so that centring the vectors keeps them."""
    pairs = np.triu_indices(concepts, 1)
    basis = null_space((np.eye(concepts)[pairs[0]] + np.eye(concepts)[pairs[1]]).T)
    draws = generator(world, "world").normal(size=(basis.shape[1], len(target)))
    return zscore(_root(target) @ (basis @ np.linalg.qr(draws)[0]).T, axis=1)


def _root(symmetric):
    values, vectors = np.linalg.eigh(symmetric)
    return vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T


def contexts(
    domain="color",
    language=(0.012, 0.015),
    length=(0.06, 0.002),
    word=0.0,
    concept=0.0,
    blues=0.0,
    fertility=FERTILITY,
    lines=20,
    seed=0,
    *,
    tokens=TOKENS,
    languages=("en", "es", "ru"),
    noise=1.0,
    draw=0,
):
    """Lines of the real word lists, with made-up token counts and distances.

    An effect is one number or an (H0, H1) pair, the same for both metrics. It is what a pair of
    lines gains, as a share of the distance between two like lines. The defaults give about the
    paper's matched S, β and z, and an unmatched S(H0) near .1 that comes from length.

    language: when the two differ in language. 0 is no effect, and it may be negative.
    length: for each token by which they differ. With `language=0` it is the only effect.
    word: when they are of different words. It adds to the excess, as `language` does.
    concept: when they are of different concepts. .03 makes translations clearly closer than
        chance; it also makes the two blues closer than other pairs.
    blues: between синий and голубой. .1 is a clear split.
    fertility, tokens: each language's mean. About half of the lines match in token count.
    noise: scales the lines' random variation, and so every interval.
    draw: other distances for the same lines.
    """
    words = [each for code in languages for each in word_labels(code, domain)]
    effects = {"language": language, "lemma": word, "concept": concept, "blues": blues}
    return _contexts(words, lines, effects, length, fertility, tokens, noise, (seed, domain), draw)


def blues(split=0.0, lines=100, seed=0, noise=1.0):
    """All mined lines of the two Russian blues, with a direct S of `split`. .05 is a clear one."""
    words = [word for word in word_labels("ru") if word.concept == "blue"]
    return _contexts(words, lines, {"blues": split}, 0, FERTILITY, TOKENS, noise, (seed, "blues"))


def entropy(color, language=0.0, seed=0):
    """Entropies for the matched lines of `color`, with an S of about `language` (at least 0)."""
    codes = _numbers([color.words[at].language for at in color.word[color.matched]])
    rng = generator(seed, "entropy")
    means = np.sqrt(2 * language) * rng.normal(size=(codes.max() + 1, 144))
    return Entropy(by_head=5 + means[codes] + rng.normal(size=(len(codes), 144)))


def _contexts(words, lines, effects, length, fertility, tokens, noise, stream, draw=0):
    rng = generator(*stream, "lines")
    word = np.repeat(np.arange(len(words)), lines)
    codes = [words[at].language for at in word]
    ratio = np.array([fertility[code] for code in codes]) * rng.lognormal(-0.005, 0.1, len(word))
    counts = np.column_stack(
        [
            np.maximum(rng.normal([tokens[code] for code in codes], 5).round(), 8),
            ratio,
            1 - 1 / ratio + rng.normal(0, 0.02, len(word)),
            1 + rng.poisson(ratio / 2),
        ]
    )
    apart = squareform(np.abs(counts[:, :1] - counts[:, 0]), checks=False)
    distances = np.empty((2, 2, len(apart)), np.float32)
    for metric, dim in np.ndindex(2, 2):
        groups = [
            (_axes(words, name)[word], np.broadcast_to(size, 2)[dim])
            for name, size in effects.items()
        ]
        relative = line_distances(groups, generator(*stream, draw, metric, dim), noise)
        relative += np.broadcast_to(length, 2)[dim] * apart
        distances[metric, dim] = _MEAN_DISTANCE[metric, dim] * relative
    kept = matched(_numbers(codes), counts[:, 0], rng)
    return Contexts(
        words=words, word=word.astype(np.int16), counts=counts, matched=kept, distances=distances
    )


def _numbers(labels):
    return np.unique(labels, return_inverse=True)[1]


def _axes(words, name):
    """For each word, a point at a squared distance of 2 from those that differ from it."""
    if name == "blues":
        side = {"синий": 1, "голубой": -1}
        return np.array([[side.get(word.lemma, 0) / np.sqrt(2)] for word in words])
    numbers = _numbers([getattr(word, name) for word in words])
    return np.eye(numbers.max() + 1)[numbers]


def line_distances(groups, rng, noise=1.0):
    """Condensed distances with a mean of 1, plus `size` between the lines that `axes` sets apart.

    `groups` holds (axes, size). Lines are noisy points, and distances are linear in their squared
    distances: so a line's luck reaches all its pairs, as with real text, and the truth is known.
    """
    size = len(groups[0][0])
    means = np.hstack([np.sqrt(max(effect, 0) / 2) * axes for axes, effect in groups])
    width = max(_FEATURES, means.shape[1])
    spread = 0.05 * noise / np.sqrt(_FEATURES)
    points = np.sqrt(spread / 2) * rng.normal(size=(size, width))
    points[:, : means.shape[1]] += means
    square = _squared_distances(points) - spread * width
    for axes, effect in groups:
        if effect < 0:
            square += effect / 2 * _squared_distances(axes)
    oddity = 0.05 * noise * (rng.exponential(size=size) - 1)  # some lines are far from all others
    return squareform(1 + square + oddity[:, None] + oddity, checks=False)


def _squared_distances(points):
    lengths = (points**2).sum(1)
    return lengths[:, None] + lengths - 2 * points @ points.T


def heads(agreement=0.8, seed=0):
    """A head map whose ρ with the published one is about `agreement`, one number or (H0, H1)."""
    rng, theirs = generator(seed, "heads"), published.head_map()
    z = np.empty(theirs.shape)
    for dim, r in enumerate(np.broadcast_to(agreement, 2)):
        signal = zscore(ranks(theirs[dim].ravel()))
        other = zscore(residual(rng.normal(size=len(signal)), signal[None]))
        z[dim] = (3 + 2 * (r * signal + np.sqrt(1 - r**2) * other)).reshape(z.shape[1:])
    resampled = (z + rng.normal(size=(100, *z.shape))).astype(np.float32)
    p = np.maximum(2 * norm.sf(np.abs(z)), 1e-4)
    return Heads(lines=282, z=z, p=p, resampled_z=resampled)


def figure1(shift=0.0, pieces=None):
    """The published barcode with every death moved by `shift`. The claim allows 2e-4."""
    bars = published.figure1_bars() + np.array([0, 0, shift])
    nodes = int((bars[:, 0] == 0).sum()) + 1
    graph = squareform(generator(0, "figure").random(nodes * (nodes - 1) // 2))
    pieces = pieces or published.TEXT["figure1"]["pieces"]
    return Figure1(graph=graph, bars=bars, pieces=pieces)
