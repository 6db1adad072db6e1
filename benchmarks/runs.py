"""Whole commands beside the same commands at an earlier commit, each in a process of its own."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.timing import Row
from replication._terminal.progress import say

BASELINE = "dbdad0a"
LINES_PER_WORD = 50
AUDITS = 3
_ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class _Checkout:
    source: Path
    scratch: Path

    def time(self, *arguments: object) -> float:
        """The wall time of `replication ARGUMENTS`, in an empty folder and from an empty cache."""
        folder = mkdtemp(dir=self.scratch)
        # The encoders would otherwise move with the cache, and be downloaded again.
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        environment = {"HF_HOME": str(cache / "huggingface"), **os.environ}
        environment |= {"PYTHONPATH": str(self.source), "XDG_CACHE_HOME": folder}
        command = [sys.executable, "-m", "replication", *map(str, arguments)]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        # Status 1 is a claim that failed, which is a result, unless Python itself gave up.
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            raise RuntimeError(f"{command} failed in {self.source}:\n{done.stdout}{done.stderr}")
        say(f"{seconds:.1f} s in {self.source.name}: replication {' '.join(command[3:])}")
        return seconds


def rows(baseline: str = BASELINE, corpus: Path | None = None) -> list[Row]:
    """The audit of the baseline's reference run and, given a corpus, the topology study."""
    if corpus and not corpus.is_dir():
        raise NotADirectoryError(corpus)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        both = _Checkout(_ROOT, scratch), _Checkout(_export(baseline, scratch), scratch)
        found = [Row("audit of the reference run", baseline, *_audits(*both), unit="run")]
        if corpus:
            stage = f"topology study, {LINES_PER_WORD} lines a word, cold"
            found.append(Row(stage, baseline, *_studies(*both, corpus.resolve()), unit="run"))
    return found


def _export(commit: str, scratch: Path) -> Path:
    (folder := scratch / "baseline").mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=_ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def _audits(ours: _Checkout, theirs: _Checkout) -> tuple[float, float]:
    """They take turns, so that other programs disturb both alike. The first turn compiles."""
    audit = "audit", theirs.source / "fixtures" / "reference"
    _, *turns = ((ours.time(*audit), theirs.time(*audit)) for _ in range(1 + AUDITS))
    return min(turn[0] for turn in turns), min(turn[1] for turn in turns)


def _studies(ours: _Checkout, theirs: _Checkout, corpus: Path) -> tuple[float, float]:
    run = "run", "--study", "topology"
    for checkout in ours, theirs:  # a small run on the bundled sample compiles the kernels
        checkout.time(*run, "--lines-per-word", 4)
    study = *run, "--corpus", corpus, "--lines-per-word", LINES_PER_WORD
    return ours.time(*study), theirs.time(*study)
