"""Evidence for the geometry probes, computed by the product from made-up vectors and text."""

import numpy as np
from scipy.spatial.distance import pdist
from support import synthetic

from replication.corpus.kwic import Line
from replication.papers.color_geometry.probes import genres, word_counts
from replication.papers.color_geometry.probes.human import BRITISH, human_rdm
from replication.papers.color_geometry.probes.readings import Layout
from replication.papers.color_geometry.probes.records import ModelRdm, Rival
from replication.papers.color_geometry.published import TEXT
from replication.papers.color_geometry.rdms import Vocabulary
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.correlation import ranks
from replication.stats.seeds import generator

CONCEPTS = TEXT["concepts"]
_SETTINGS = GeometrySettings(resamples=40, splits=10)
_WIDTH = 6
_NEIGHBOURS = np.array([a + b for a in "bcdfghjklm" for b in "aeiou"])


def layout(seed=0, lines=30):
    words = [
        Vocabulary(code, CONCEPTS, np.arange(len(CONCEPTS)), [lines] * len(CONCEPTS))
        for code in synthetic.LANGUAGES[:3]
    ]
    return Layout(words, {name: name for name in synthetic.ENCODERS[:2]}, _SETTINGS, seed)


def _part(*name):
    return generator(0, *name).normal(size=(len(CONCEPTS), _WIDTH))


def vectors(language=1.0, seed=0, sample="", genre=""):
    """A word's true vector has a part for all cells, one for its language and one for its cell.

    `language` weighs the second, which is another in each `genre`. Only the lines' noise depends
    on `seed` and `sample`, and half of it is the same in all encoders.
    """

    def of(words, encoder):
        code = words.language
        parts = 0.7 * _part(), language * _part(code, genre), 0.5 * _part(code, encoder)
        shape = len(CONCEPTS), words.lines[0], 3 * _WIDTH
        noise = sum(generator(seed, sample, code, x).normal(size=shape) for x in ("", encoder))
        return list((np.hstack(parts)[:, None] + noise).astype(np.float32))

    return of


def rival(language, seed=0):
    """The run's encoders have a language effect of 1, and their rival one of `language`."""
    grid = layout(seed)
    own, other = grid.reading(vectors(1, seed)), grid.reading(vectors(language, seed, "rival"))
    return Rival(**grid.sampled, own=own, rival=other)


def counts(language, seed=0, lines=40):
    """`language` is how much a word's neighbours depend on its language."""

    def texts(code):
        rng, found = generator(seed, "text", code), []
        topics = generator(0, "topics").normal(size=(_WIDTH, len(_NEIGHBOURS)))
        for odds in np.exp(0.3 * (0.7 * _part() + language * _part(code, "text")) @ topics):
            drawn = rng.choice(_NEIGHBOURS, (lines, 10), p=odds / odds.sum())
            found.append([Line(" ".join(["x", *each]), 0, 1) for each in drawn.tolist()])
        return found

    return word_counts.compare(layout(seed, lines), vectors(1, seed), texts)


def two_genres(alike, seed=0):
    """Unless the genres are `alike`, a language's part is new in the second."""
    second = vectors(1, seed, "second", "" if alike else "second")
    return genres.compare(layout(seed), [vectors(1, seed, "a"), vectors(1, seed, "b"), second])


def noiseless(language=1.0, concepts=0, languages=0, places=None, likeness=0.0):
    """A grid of six languages by three encoders, with no noise from lines.

    `concepts` seeds everything, and `languages` only what belongs to a language. All cells share
    the (concept, axis) `places`, with the weight `likeness`.
    """
    codes, names = synthetic.LANGUAGES, synthetic.ENCODERS[:3]

    def part(*name):
        return generator(concepts, *name).normal(size=(len(CONCEPTS), _WIDTH))

    def rdm(code, name):
        own = language * part(languages, code), 0.8 * part(languages, code, name)
        return pdist(np.hstack([0.7 * part(), *own, *([likeness * places] if likeness else [])]))

    rdms = np.array([rdm(code, name) for code in codes for name in names])
    return Geometry(
        languages=codes,
        encoders=names,
        families=names,
        concepts=CONCEPTS,
        lines=[[30] * len(CONCEPTS)] * len(codes),
        rdms=rdms,
        resampled_ranks=np.stack([2 * ranks(rdms)] * 2).astype(np.uint16),
    )


def model_and_grid(likeness, seed=0):
    places = generator(seed, "model").normal(size=(len(CONCEPTS), 3))
    model = ModelRdm(name="mine.csv", concepts=CONCEPTS, distances=pdist(places))
    return model, noiseless(concepts=seed, places=places, likeness=likeness)


def like_people(likeness):
    """A grid whose RDMs hold human colour space with this weight. Below 0, its reverse."""
    grid, human = noiseless(), human_rdm(BRITISH, CONCEPTS).distances
    rdms = grid.rdms / grid.rdms.std() + likeness * human / human.std()
    return grid.model_copy(update={"rdms": rdms})


def with_grid(**parts):
    return {"geometry": noiseless()} | {f"geometry_{name}": part for name, part in parts.items()}


def with_model(likeness):
    """Below 0, the grid runs against the model."""
    model, grid = model_and_grid(abs(likeness))
    if likeness < 0:
        model = model.model_copy(update={"distances": model.distances.max() - model.distances})
    return {"geometry": grid, "geometry_model": model}


# id: (evidence whose answer is YES, evidence whose answer is NO)
CASES = {
    "probe.needs-training": (
        lambda: with_grid(untrained=rival(0)),
        lambda: with_grid(untrained=rival(1)),
    ),
    "probe.needs-context": (lambda: with_grid(alone=rival(0)), lambda: with_grid(alone=rival(1))),
    "probe.needs-encoder": (
        lambda: with_grid(counts=counts(0)),
        lambda: with_grid(counts=counts(1.5)),
    ),
    "probe.across-genres": (
        lambda: with_grid(genres=two_genres(True)),
        lambda: with_grid(genres=two_genres(False)),
    ),
    "probe.other-encoders": (
        lambda: with_grid(others=rival(1)),
        lambda: with_grid(others=rival(0)),
    ),
    "probe.human-colour": (
        lambda: {"geometry": like_people(2)},
        lambda: {"geometry": like_people(-0.5)},
    ),
    "probe.own-rdm": (lambda: with_model(3), lambda: with_model(-3)),
}
