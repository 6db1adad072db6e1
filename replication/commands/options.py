"""The options of a run, which the command line and `pytest claims/` share."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from replication._storage.paths import SAMPLE
from replication.catalogue import Entry
from replication.errors import InputError

STUDIES = ("geometry", "topology")
HELP = {
    "profile": "sample, paper, or a TOML file.",
    "corpus": "A folder of <language>.txt[.xz|.gz] files or Leipzig archives.",
    "study": "Only the claims of geometry, or of topology.",
    "encoders": "The geometry study's encoders, with commas between.",
    "lines_per_word": "How many lines of each word are analysed.",
    "seed": "Decides the samples, shuffles and resamples.",
    "device": "auto, cpu or cuda.",
    "out": "The run folder. By default, a new one under runs/.",
    "robustness": "Also run the headline claims' variants, and the probes.",
    "second_corpus": "Other text in the same languages, for the probe of genre.",
    "downloads": "A folder of CC-100 or Leipzig files that you already have.",
    "strict": "Exit with 1 unless every claim passes.",
}


@dataclass(frozen=True)
class Options:
    profile: str = "sample"
    corpus: str | None = None
    study: str | None = None
    encoders: str | None = None
    lines_per_word: int | None = None
    seed: int | None = None
    device: str | None = None
    second_corpus: str | None = None
    downloads: str | None = None
    robustness: bool = False
    out: str | None = None
    strict: bool = False
    keywords: str = ""

    def __post_init__(self) -> None:
        if self.study not in (None, *STUDIES):
            raise InputError(f"--study {self.study}: give {' or '.join(STUDIES)}.")

    def wants(self, entry: Entry) -> bool:
        """Probes run on request only."""
        asked = self.robustness or "probe" in self.keywords
        return self.study in (None, entry.study) and (asked or not entry.probe)

    def overrides(self) -> dict[str, Any]:
        """What to lay over the profile. None leaves a setting as it is."""
        both = {"corpus": corpus_of(self.corpus), "lines_per_word": self.lines_per_word}
        table: dict[str, Any] = {
            study: dict(both) if self.study in (None, study) else {} for study in STUDIES
        }
        if self.encoders is not None:
            table["geometry"]["encoders"] = self.encoders.replace(",", " ").split()
        table["topology"]["second_corpus"] = corpus_of(self.second_corpus)
        table["sources"] = {"folder": self.downloads and str(Path(self.downloads).absolute())}
        return table | {"seed": self.seed, "device": self.device}

    def command(self) -> list[str]:
        """The command that gives the same effects, without what only selects or places them."""
        words = ["replication", "run"]
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default and field.name not in ("out", "strict", "keywords"):
                words += [_flag(field.name)] + [str(value)] * (value is not True)
        return words


def corpus_of(folder: str | None) -> str | None:
    if folder is None:
        return None
    path = Path(folder).expanduser().resolve()
    return "sample" if path == SAMPLE.resolve() else str(path)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_pytest_options(add: Callable[..., None]) -> None:
    for name, meaning in HELP.items():
        flag = "--strict-verdicts" if name == "strict" else _flag(name)  # pytest has a --strict
        default = getattr(Options, name)
        kind = {"type": int if name in ("lines_per_word", "seed") else str}
        action = {"action": "store_true"} if default is False else kind
        add(flag, dest=f"replication_{name}", default=default, help=meaning, **action)
