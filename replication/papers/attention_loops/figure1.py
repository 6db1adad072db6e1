"""The paper's first figure: one head of mBERT on one published sentence. It needs no corpus."""

import numpy as np

from replication.authoring import Run
from replication.errors import UnavailableError
from replication.papers.attention_loops.published import TEXT
from replication.papers.attention_loops.records import Figure1
from replication.papers.attention_loops.settings import TopologySettings

PAPER = TopologySettings()


def figure1(run: Run[TopologySettings]) -> Figure1:
    from replication.encoders.feeding import turn_of
    from replication.topology import persistence
    from replication.topology.graphs import attention_graph

    if run.settings.encoder != PAPER.encoder:
        raise UnavailableError(
            f"the figure is of the paper's encoder, and the run reads {run.settings.encoder}"
        )
    figure, encoder = TEXT["figure1"], run.encoder(PAPER.encoder)
    if figure["layer"] >= encoder.layers or figure["head"] >= encoder.heads:
        raise UnavailableError("the model does not have the figure's head")

    model = encoder.model.in_float32()

    def compute() -> dict[str, object]:
        # The figure draws the graph itself, which `Encoder.diagrams` does not keep.
        spans = [(figure["text"], 0, 0), (figure["word"], 0, 0)]
        line, word = filter(None, model.tokenizer(spans, PAPER.max_tokens))
        with turn_of(model):
            ((_, attention),) = model.load(figure["layer"]).attention([line])
        graph = attention_graph(attention[figure["layer"] * encoder.heads + figure["head"]])
        bars = [(dim, *bar) for dim, each in enumerate(persistence(graph)) for bar in each]
        return {"graph": graph, "bars": np.reshape(bars, (-1, 3)), "pieces": word.pieces}

    entry = run.entry("figure1", model.identity, figure)
    return Figure1(**run.cache.once(entry, compute))
