"""The parts of the topology study's evidence, in the order in which they are computed.

The part "color" holds the study's main domain, whichever that is.
"""

from replication.papers.attention_loops.blues import LANGUAGE
from replication.papers.attention_loops.figure1 import figure1
from replication.papers.attention_loops.heads import head_tests
from replication.papers.attention_loops.probes import (
    genre,
    loops,
    other_encoder,
    same_content,
    training,
    word_order,
)
from replication.papers.attention_loops.records import Contexts, Figure1, Heads
from replication.papers.attention_loops.settings import CONTROL, TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.papers.attention_loops.variants import variants
from replication.suite.computing.run import Run
from replication.suite.evidence.records import Variant
from replication.suite.paper import VARIANTS, Input, Part


def _contexts(name: str, domain: str | None) -> Part:
    return Part(
        name,
        Contexts,
        lambda run: run.shared(TopologyStudy).contexts(domain),
        lambda _: [Input(domain=domain)],
        lambda run: run.shared(TopologyStudy).remaining(domain),
    )


def _blues_read(run: Run[TopologySettings]) -> list[Input]:
    russian = [code for code in run.settings.languages if code == LANGUAGE]
    return [Input(languages=russian, lines=2 * run.settings.mined_per_word)]


def _variants_read(_: Run[TopologySettings]) -> list[Input]:
    return [Input(domain=domain, note="for each variant") for domain in (None, CONTROL)]


PARTS = [
    Part("figure1", Figure1, figure1, lambda _: [Input(corpus=None, lines=1)]),
    _contexts("color", None),
    _contexts("adjective", CONTROL),
    Part("heads", Heads, head_tests),
    Part("blues", Contexts, lambda run: run.shared(TopologyStudy).blues(), _blues_read),
    Part(VARIANTS, list[Variant], variants, _variants_read),
    word_order.PART,
    loops.PART,
    genre.PART,
    *training.PARTS,
    other_encoder.PART,
    same_content.PART,
]
