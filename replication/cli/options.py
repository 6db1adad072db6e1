"""The options of a run. Each is declared here once, for the command line and for pytest."""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from replication._storage import SAMPLE
from replication.corpus.sources import Corpus
from replication.errors import InputError
from replication.suite.paper import Entry, catalogue, papers

_PATHS = {"profile", "corpus", "second_corpus", "parallel_corpus", "downloads"}
_NOT_INPUTS = {"out", "strict", "verbose", "keywords"}


def _option(meaning: str, metavar: str | None = None, default: object = None) -> Any:
    return field(default=default, metadata={"help": meaning, "metavar": metavar})


@dataclass(frozen=True)
class Options:
    """What was typed. None leaves the profile's setting as it is."""

    profile: str = _option(
        "sample, open, laptop, paper, check, or a TOML file.", "NAME|FILE", "sample"
    )
    corpus: str | None = _option("A folder of text, a table of lines, or a source's name.", "PATH")
    study: str | None = _option("Only one paper's claims. `replication list` names them.", "NAME")
    encoders: str | None = _option(
        "Names, folders or Hugging Face ids, with commas between. They replace the geometry "
        "study's encoders; with --study topology, one replaces that study's.",
        "A,B",
    )
    domain: str | None = _option("Other words to study, such as kinship or emotion.", "NAME")
    lines_per_word: int | None = _option("How many lines of each word are analysed.", "N")
    seed: int | None = _option("Decides the samples, shuffles and resamples.", "N")
    device: str | None = _option("auto, cpu or cuda.", "NAME")
    second_corpus: str | None = _option("Text of another genre, for the controls of genre.", "DIR")
    parallel_corpus: str | None = _option("Translations, line for line, for one control.", "DIR")
    downloads: list[str] | None = _option("Sources' files that you have.", "DIR")  # noqa: RUF009
    robustness: bool = _option("Also run the variants and the controls.", default=False)
    out: str | None = _option("The run folder. By default, a new one under runs/.", "DIR")
    strict: bool = _option("Exit with 1 unless every claim passes.", default=False)
    verbose: bool = _option("Print every claim, caveat and departure.", default=False)
    keywords: str = _option("Only the claims that match, as in pytest.", "EXPR", "")

    def __post_init__(self) -> None:
        if self.study not in (None, *papers()):
            raise InputError(f"--study {self.study}: give {' or '.join(papers())}.")

    def wants(self, entry: Entry) -> bool:
        """Controls run on request only."""
        asked = not entry.probe or self.robustness or "probe" in self.keywords or self._names(entry)
        return self.study in (None, entry.study) and asked

    @property
    def words(self) -> set[str]:
        """The ids, and pieces of ids, in -k."""
        return set(re.findall(r"[\w.-]+", self.keywords.lower())) - {"and", "or", "not"}

    def overrides(self) -> dict[str, Any]:
        """What to lay over the profile. None leaves a setting as it is."""
        own = {
            "corpus": _corpus(self.corpus),
            "second_corpus": _corpus(self.second_corpus),
            "parallel_corpus": _corpus(self.parallel_corpus),
            "domain": self.domain,
            "lines_per_word": self.lines_per_word,
        }
        table = {x: own | self.encoders_of(x) for x in papers() if self.study in (None, x)}
        sources = {"folder": [str(_absolute(each)) for each in self.downloads or ()] or None}
        return table | {"sources": sources, "seed": self.seed, "device": self.device}

    def command(self) -> list[str]:
        """As it was typed, without what only selects or places the results, and without paths."""
        words = ["replication", "run"]
        for each in fields(self):
            value = getattr(self, each.name)
            if value == each.default or each.name in _NOT_INPUTS:
                continue
            if each.name == "encoders":
                value = ",".join(_absolute(x).name if _is_path(x) else x for x in _split(value))
            for one in value if isinstance(value, list) else [value]:
                shown = _absolute(one).name if each.name in _PATHS else one
                words += [flag(each.name)] + [str(shown)] * (one is not True)
        return words

    def _names(self, control: Entry) -> bool:
        """Whether a word of -k is the control's name, or a piece of it that no claim's id has."""
        claims = [entry.id for entry in catalogue().values() if not entry.probe]
        return any(
            f"probe.{x}" == control.id or (x in control.id and not any(x in y for y in claims))
            for x in self.words
        )

    def encoders_of(self, study: str) -> dict[str, Any]:
        """A paper that reads one encoder takes the option only when `--study` names it."""
        if self.encoders is None:
            return {}
        names, known = _split(self.encoders), papers()[study].settings.model_fields
        if "encoders" in known:
            return {"encoders": names}
        if self.study is None:
            return {}
        if "encoder" not in known or len(names) != 1:
            raise InputError(f"--encoders {self.encoders}: {study} reads one encoder. Name one.")
        return {"encoder": names[0]}


def _corpus(given: str | None) -> str | None:
    """A folder that is there comes before a source of the same name."""
    if given is None or (Corpus(given).sources and not Path(given).exists()):
        return given
    path = Path(given).expanduser().resolve()
    return "sample" if path == SAMPLE.resolve() else str(path)


def _absolute(path: str) -> Path:
    return Path(os.path.normpath(Path(path).expanduser().absolute()))


def _is_path(encoder: str) -> bool:
    return encoder.startswith((".", "/", "~")) or Path(encoder).is_dir()


def _split(encoders: str) -> list[str]:
    """Spaces also part names, but may be within a folder's."""
    pieces = [piece.strip() for piece in encoders.split(",")]
    return [
        name
        for piece in pieces
        if piece
        for name in ([piece] if _is_path(piece) else piece.split())
    ]


def flag(name: str) -> str:
    return "-k" if name == "keywords" else "--" + name.replace("_", "-")
