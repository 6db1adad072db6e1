"""The topology study's variants. Each is a setting of the pipeline."""

from collections.abc import Iterator
from itertools import combinations

from replication.authoring import Run, Variant
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy

# A choice among languages or English words has no bearing on the Russian blues. Nor has another
# sample, since their direct test reads all their lines.
LOOPS = ["topology.h1-survives-controls"]


def variants(run: Run[TopologySettings]) -> Iterator[Variant]:
    yield Variant("no-special", "[CLS] and [SEP] are removed", {"special_tokens": False})
    yield Variant("no-cutoff", "there is no cut-off", {"cutoff": 0.0})
    yield Variant("order-1", "Wasserstein is of order 1, as in persim", {"wasserstein_order": 1})
    yield Variant("matcher", "words are matched as the author matches them", {"matcher": "author"})
    label = "no part of an English compound matches"
    yield Variant("no-compounds", label, {"compounds": "none"}, claims=LOOPS)
    languages = run.shared(TopologyStudy).languages
    for pair in combinations(languages, 2) if len(languages) > 2 else ():
        label = f"only {' and '.join(run.corpora.words(x).name for x in pair)} are compared"
        yield Variant(
            f"only.{'.'.join(pair)}", label, {"languages": pair}, "languages", claims=LOOPS
        )
    for seed in range(1, run.profile.robustness.samples + 1):
        yield Variant(f"sample.{seed}", f"other sample {seed} is used", {}, "sample", seed, LOOPS)
