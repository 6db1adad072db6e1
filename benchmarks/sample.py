"""The benchmarks' input: the bundled sample's lines, and what real mBERT makes of them."""

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._storage import SAMPLE
from replication.claims.topology.study import TopologySettings
from replication.corpus.kwic import Line, Matcher
from replication.corpus.words import load_word_list
from replication.encoders.checkpoints import Checkpoint, resolve
from replication.encoders.engine import Engine
from replication.encoders.settings import bundled_encoders
from replication.encoders.tokens import Tokenizer
from replication.suite.settings import Study

STUDY_LINES = 680  # the paper's colour lines


def mbert() -> Checkpoint:
    return resolve("mbert", bundled_encoders()["mbert"])


def lines_of(language: str, study: Study) -> list[Line]:
    matcher = Matcher(load_word_list(language), study.window, study.words_after)
    sentences = (SAMPLE / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    return [line for sentence in sentences for _, line in matcher.lines(sentence)]


def attention_by_language() -> list[list[Array]]:
    """A (head, token, token) array for each of `STUDY_LINES` lines."""
    paper, checkpoint = TopologySettings(), mbert()
    tokenizer = Tokenizer(checkpoint.source, checkpoint.hub_revision)
    engine = Engine(checkpoint, checkpoint.layers)

    def read(at: int) -> list[Array]:
        tokens = tokenizer(lines_of(paper.languages[at], paper), paper.max_tokens)
        share = len(range(at, STUDY_LINES, len(paper.languages)))
        found = dict(engine.attention([line for line in tokens if line][:share]))
        return [found[line].copy() for line in range(share)]

    return list(thread_map(read, range(len(paper.languages))))
