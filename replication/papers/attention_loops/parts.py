"""The parts of the topology study's evidence, in the order in which they are computed.

The part "color" holds the study's main domain, whichever that is.
"""

from replication.authoring import Input, Part, Run
from replication.papers.attention_loops.blues import LANGUAGE
from replication.papers.attention_loops.figure1 import figure1
from replication.papers.attention_loops.heads import head_tests
from replication.papers.attention_loops.records import Contexts, Entropy, Figure1, Heads
from replication.papers.attention_loops.settings import ADJECTIVES, TopologySettings
from replication.papers.attention_loops.study import TopologyStudy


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


PARTS = [
    Part("figure1", Figure1, figure1, lambda _: [Input(corpus=None, lines=1)]),
    _contexts("color", None),
    _contexts("adjective", ADJECTIVES),
    Part("heads", Heads, head_tests),
    Part("blues", Contexts, lambda run: run.shared(TopologyStudy).blues(), _blues_read),
    Part("entropy", Entropy, lambda run: run.shared(TopologyStudy).entropy()),
]
