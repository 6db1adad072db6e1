"""Mining an .xz corpus beside unpacking it, and the memory that mining takes."""

import lzma
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, alone, best_of
from replication._storage import SAMPLE
from replication.corpus.kwic import Recipe
from replication.corpus.miner import Miner
from replication.corpus.reading import File
from replication.corpus.words import load_word_list

HIT_SHARE = 0.03
_LINE_WORDS = 20
_TIMED_LINES = 20_000
_TIMED_COPIES = 8
_MEMORY_LINES = 100_000


def rows() -> list[Row]:
    return [_row("en"), _row("ru"), _growth()]


def _growth() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path, found = Path(folder) / "en.txt", []
        for size in (1, 10):
            with path.open("wb") as file:
                file.writelines(_corpus("en", _MEMORY_LINES, seed) for seed in range(size))
            found.append(alone(_seconds, path))
    (few, less), (many, peak) = found
    return Row(
        "mining, a million lines", f"a tenth, in {less / 1e9:.2f} GB", many, few, "run", peak
    )


def _seconds(path: Path) -> float:
    return best_of(lambda: _miner("en").read_file(File(path)), 2)


def _row(language: str) -> Row:
    text = _corpus(language, _TIMED_LINES, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{language}.txt.xz"
        # Packing at xz's default level is slow, so one stream is written several times.
        path.write_bytes(lzma.compress(text) * _TIMED_COPIES)
        miners = [_miner(language) for _ in range(3)]
        unused = iter(miners)
        ours = best_of(lambda: next(unused).read_file(File(path)), len(miners))
        unpack = ["xz", "-dc", "--threads=1", str(path)]
        theirs = best_of(lambda: subprocess.run(unpack, stdout=subprocess.DEVNULL, check=True))
    found = sum(map(len, miners[0].lines().values()))
    if found != round(HIT_SHARE * _TIMED_LINES):
        raise AssertionError(f"mining {language} found {found} lines, not all that were planted")
    megabytes = len(text) * _TIMED_COPIES / 1e6
    return Row(f"mining, {language}", "xz -dc", ours / megabytes, theirs / megabytes, "MB of text")


def _corpus(language: str, lines: int, seed: int) -> bytes:
    """Lines of the sample's words at their own frequencies, with a colour word in HIT_SHARE."""
    word_list, random = load_word_list(language), np.random.default_rng(seed)
    sample = (SAMPLE / f"{language}.txt").read_text(encoding="utf-8")
    filler = [word for word in re.findall(r"\w+", sample) if not word_list.find(word)]
    colours = [form for form, word in word_list.forms() if word.domain == "color"]
    words = random.choice(np.array(filler, object), (lines, _LINE_WORDS))
    hits = random.choice(lines, round(HIT_SHARE * lines), replace=False)
    words[hits, random.integers(_LINE_WORDS, size=len(hits))] = random.choice(colours, len(hits))
    return "".join(" ".join(line) + ".\n" for line in words.tolist()).encode()


def _miner(language: str) -> Miner:
    """With the settings of the geometry paper."""
    return Miner(
        Recipe(
            language=language,
            words=load_word_list(language),
            domains=("color",),
            lines_per_word=1200,
            window=10,
            words_after=0,
            seed=0,
        )
    )
