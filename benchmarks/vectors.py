"""Word vectors from real mBERT, beside other runtimes that are cut at the same layer.

All start from the same tokens. Our engine takes them in blocks, as in a study. The peers take
batches of lines sorted by length over the whole input, which leaves them little padding.
"""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import regex
import transformers

from benchmarks.timing import Row, best_of
from benchmarks.vector_peers import PEERS, Forward
from replication._compute import Array
from replication._compute.threads import thread_count, thread_map
from replication._storage import DATA, SAMPLE
from replication._terminal import say
from replication.encoders.checkpoints import Checkpoint, resolve
from replication.encoders.engine import Engine
from replication.encoders.settings import EncoderSpec
from replication.encoders.tokens import Tokenizer, Tokens

_BLOCK_LINES = 100  # as in the studies
_PEER_BATCH = 10  # larger batches add padding, and gain little on one thread
_MAX_TOKENS = 256
_ROUNDS = 3
Side = Callable[[list[Tokens]], Array]


def rows() -> list[Row]:
    spec = tomllib.loads((DATA / "encoders.toml").read_text(encoding="utf-8"))["mbert"]
    checkpoint = resolve("mbert", EncoderSpec(**spec))
    lines, layer = _lines(checkpoint, 2 * _BLOCK_LINES * thread_count()), checkpoint.usual_layer
    sides: dict[str, Side] = {
        precision: partial(_ours, Engine(checkpoint, layer, precision=precision), layer)
        for precision in ("float32", "bfloat16")
    }
    with TemporaryDirectory() as folder:
        peers = _peers(checkpoint, Path(folder))
    sides |= peers

    answers = {name: side(lines[:_PEER_BATCH]) for name, side in sides.items()}  # and a warm-up
    for name, answer in answers.items():
        tolerance = 0.1 if name == "bfloat16" else 1e-4
        np.testing.assert_allclose(answer, answers["float32"], 0, tolerance, err_msg=name)
    # The sides take turns, so that a busy spell of the machine does not fall on one alone.
    rounds = [[best_of(partial(x, lines), 1) for x in sides.values()] for _ in range(_ROUNDS)]
    seconds = dict(zip(sides, np.min(rounds, 0) / len(lines), strict=True))
    return [
        *(Row("word vectors, float32", x, seconds["float32"], seconds[x], "line") for x in peers),
        Row(
            "word vectors, bfloat16", "our float32", seconds["bfloat16"], seconds["float32"], "line"
        ),
    ]


def _lines(checkpoint: Checkpoint, count: int) -> list[Tokens]:
    """Sentences from all of the sample's languages, each with its middle word as the target."""
    files = sorted(SAMPLE.glob("*.txt"))
    texts = [text for path in files for text in path.read_text(encoding="utf-8").splitlines()]
    spans = []
    for at in np.linspace(0, len(texts) - 1, count, dtype=int):
        words = list(regex.finditer(r"\w+", texts[at]))
        spans.append((texts[at], *words[len(words) // 2].span()))
    tokenizer = Tokenizer(checkpoint.source, checkpoint.hub_revision)
    return [line for line in tokenizer(spans, _MAX_TOKENS) if line]


def _ours(engine: Engine, layer: int, lines: list[Tokens]) -> Array:
    blocks = [lines[at : at + _BLOCK_LINES] for at in range(0, len(lines), _BLOCK_LINES)]
    found = thread_map(lambda block: engine.vectors(block, [(layer, "mean")])[0], blocks)
    return np.concatenate(list(found))


def _peers(checkpoint: Checkpoint, folder: Path) -> dict[str, Side]:
    source, revision = checkpoint.source, checkpoint.hub_revision
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=revision)
    model = transformers.AutoModel.from_pretrained(
        source, revision=revision, num_hidden_layers=checkpoint.usual_layer
    )
    found: dict[str, Side] = {}
    for name, prepare in PEERS.items():
        try:
            found[name] = partial(_theirs, prepare(model, tokenizer, folder))
        except ModuleNotFoundError as error:
            say(f"{name} is left out: {error.name} is not installed. It is in the `bench` extra.")
    return found


def _theirs(forward: Forward, lines: list[Tokens]) -> Array:
    order = np.argsort([len(line.ids) for line in lines])

    def embed(start: int) -> list[Array]:
        batch = [lines[at] for at in order[start : start + _PEER_BATCH]]
        states = forward([line.ids for line in batch])
        return [each[line.target].mean(0) for each, line in zip(states, batch, strict=True)]

    found = np.concatenate(list(thread_map(embed, range(0, len(lines), _PEER_BATCH))))
    return found[np.argsort(order)]
