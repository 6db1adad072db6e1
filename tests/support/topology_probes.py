"""Seeded synthetic evidence for the topology paper's probes."""

import numpy as np
from support import synthetic

from replication.papers.attention_loops.records import Loops, Translations
from replication.stats.seeds import generator


def loops(contexts):
    return Loops(**dict(contexts) | {"distances": contexts.distances[:, 1:]})


def untrained(effect=0.0, **knobs):
    """The matched lines of `synthetic.contexts(**knobs)`, separated by S = `effect`."""
    return loops(synthetic.shuffled(effect, **knobs))


def other_encoder(effect=0.0, seed=0, **knobs):
    return loops(synthetic.shuffled(effect, seed=seed + 10_000, **knobs))


def translations(effect=0.0, sentences=60, seed=0):
    """Three languages, with a true S of about `effect`. A sentence's lines are much alike."""
    rng = generator(seed, "synthetic translations")
    language, sentence = np.divmod(np.arange(3 * sentences), sentences)
    distances = []
    for _ in range(2):
        content = rng.normal(size=(sentences, 8))
        content /= np.linalg.norm(content, axis=1, keepdims=True)
        groups = [(np.eye(3)[language], 1.2 * effect), (content[sentence], 0.2)]
        distances.append(synthetic.line_distances(groups, rng))
    return Translations(
        languages=["en", "es", "ru"],
        offered=sentences,
        tokens=np.full((3, sentences), 20),
        ids=np.zeros((3, sentences), np.uint64),
        distances=np.array(distances, np.float32),
    )
